"""The whole log, one record a line, with its chain."""

from engine.core.log.chain import export_lines
from engine.core.session.play import Play


def render(play: Play) -> str:
    return "".join(f"{line}\n" for line in export_lines(play.store.texts()))
