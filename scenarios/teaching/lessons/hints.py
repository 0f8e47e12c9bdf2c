"""A ladder of hints for one morning: the matter, the documents, and then the move."""

from typing import NamedTuple

from engine.core.book.draw import dates_of
from engine.core.session.play import Play
from engine.funding.actions.wording import listed, named
from engine.funding.documents import Risk
from engine.funding.teaching.coaching.deciding import deciding
from engine.funding.teaching.coaching.rungs import matters_behind, reading_for
from engine.funding.teaching.coaching.unresolved import named_in, unresolved
from scenarios.teaching.lessons.lesson import actions_in

_MOST_UNKNOWNS = 3
_NOTHING_WAITS = "No client or bill is waiting. Check the limits and the questions."


class Ladder(NamedTuple):
    matter: str
    # The ids of the documents to read.
    reading: list[str]
    move: list[str]
    # The sum that decides the move, where odds do.
    working: str


def ladder_of(play: Play) -> Ladder:
    """It marks `play` assisted, as any hint does."""
    hint, book = play.hint(), play.state.book
    move = actions_in(hint["actions"], play.domain)
    working = play.domain.deciding_sum(book, dates_of(play.header.draw), move)
    odds = (named_in(book, working) or unresolved(book)) if working else []
    behind = matters_behind(book, move, [each.document for each in odds if isinstance(each.document, Risk)])
    matters = listed(named(book, each.id) for each in behind if not isinstance(each, Risk))
    first = ["Today's move turns on what is not yet known."] * bool(working)
    first += [
        *(each.words for each in odds[:_MOST_UNKNOWNS]),
        *[f"Look {'too ' * bool(odds)}at {matters}."] * bool(matters),
    ]
    papers = [source for each in odds for source, _ in each.facts]
    return Ladder(
        " ".join(first) or _NOTHING_WAITS,
        list(dict.fromkeys([*papers, *(each.id for each in reading_for(book, move, behind))])),
        [hint["why"].removesuffix(working).rstrip(), *(each.words for each in deciding(book, (), move) if each.words)],
        working,
    )
