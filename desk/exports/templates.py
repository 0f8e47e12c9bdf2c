"""Templates in which whatever is put is text, never markup."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from engine.core.text.harmless import harmless


def _shown(value: object) -> object:
    """Every value that a template prints passes through here. A macro's output is HTML already."""
    return harmless(value) if isinstance(value, str) and not hasattr(value, "__html__") else value


def templates_in(package: str, folder: str) -> Environment:
    return Environment(
        loader=PackageLoader(package, folder),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
