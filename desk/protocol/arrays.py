"""Numbers as training code holds them."""

from typing import Any


def plain(value: Any) -> Any:
    """A NumPy or PyTorch number or array as Python's own. Anything else is left as it is."""
    return value.tolist() if hasattr(value, "tolist") else value
