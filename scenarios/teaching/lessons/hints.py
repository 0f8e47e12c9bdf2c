"""A ladder of hints for one morning: the matter, the documents, and then the move."""

from typing import NamedTuple

from engine.core.book.draw import dates_of
from engine.core.session.play import Play
from engine.funding.actions.wording import listed, named
from engine.funding.documents import Risk, ShortTermLine, Stress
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
    matters = listed(named(book, each.id) for each in matters_behind(book, move))
    first = [f"Look at {matters}."] * bool(matters) + ["Today's move turns on what is not yet known."] * bool(working)
    papers = [source for each in odds for source in (each.document.id, *(source for source, _ in each.facts))]
    papers += (each.id for each in book.live(Stress) if set(each.risks).intersection(papers))
    # Whether or not the move uses one, the lines are what a risk is weighed against.
    lines = book.live(ShortTermLine) if any(isinstance(each.document, Risk) for each in odds) else []
    return Ladder(
        " ".join([*first, *(each.words for each in odds[:_MOST_UNKNOWNS])]) or _NOTHING_WAITS,
        list(dict.fromkeys([*papers, *(each.id for each in (*reading_for(book, move), *lines))])),
        [hint["why"].removesuffix(working).rstrip(), *(each.words for each in deciding(book, (), move) if each.words)],
        working,
    )
