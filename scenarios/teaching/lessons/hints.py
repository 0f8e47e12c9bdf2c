"""A ladder of hints for one morning: the matter, the documents, and then the move."""

from typing import NamedTuple

from engine.core.session.play import Play
from engine.funding.actions.wording import listed, named
from engine.funding.teaching.coaching.deciding import deciding
from engine.funding.teaching.coaching.rungs import matters_behind, reading_for
from scenarios.teaching.lessons.lesson import actions_in


class Ladder(NamedTuple):
    matter: str
    # The ids of the documents to read.
    reading: list[str]
    move: list[str]


def ladder_of(play: Play) -> Ladder:
    """It marks `play` assisted, as any hint does."""
    hint, book = play.hint(), play.state.book
    move = actions_in(hint["actions"], play.domain)
    matters = listed(named(book, each.id) for each in matters_behind(book, move))
    return Ladder(
        f"Look at {matters}." if matters else "No client or bill is waiting. Check the limits and the questions.",
        [each.id for each in reading_for(book, move)],
        [hint["why"], *(each.words for each in deciding(book, (), move) if each.words)],
    )
