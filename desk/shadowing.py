"""Three of our packages have everyday names, and a user's own `engine.py` would silently replace one."""

import sys
from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("engine", "scenarios", "screens")


def refuse_shadowed_packages() -> None:
    home = Path(__file__).resolve().parent.parent
    for name in PACKAGES:
        loaded = sys.modules.get(name)
        spec = None if loaded else find_spec(name)
        origin = getattr(loaded, "__file__", None) or (spec.origin if spec else None)
        if origin and Path(origin).resolve() != home / name / "__init__.py":
            raise ImportError(
                f"{origin} is in the way of Funding Desk's own {name!r} package. Rename it, or run from another folder."
            )
