"""The Inspect task `funding_desk`. Inspect imports this through its entry point."""

from desk.extras import needs_extra

with needs_extra("inspect"):
    import inspect_ai  # noqa: F401 - only to say what is missing

from desk.inspect.task import funding_desk

__all__ = ["funding_desk"]
