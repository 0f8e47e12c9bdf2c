"""The pages of a class, its report and its handouts. Whatever is put into one is text, never markup."""

from functools import cache

from jinja2 import Environment

from desk.exports.templates import templates_in


def render(page: str, /, **values: object) -> str:
    return _environment().get_template(f"{page}.jinja").render(values)


@cache
def _environment() -> Environment:
    return templates_in("desk.teaching", "pages")
