"""The pages of a class, its report and its handouts. Whatever is put into one is text, never markup."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from engine.core.harmless import harmless


def render(page: str, /, **values: object) -> str:
    return _environment().get_template(f"{page}.jinja").render(values)


def _shown(value: object) -> object:
    return harmless(value) if isinstance(value, str) and not hasattr(value, "__html__") else value


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("desk.teaching", "pages"),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
