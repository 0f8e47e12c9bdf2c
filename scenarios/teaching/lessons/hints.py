"""A ladder of hints for one morning: the matter, the documents, and then the move."""

from typing import NamedTuple

from engine.core.book.draw import dates_of
from engine.core.session.play import Play
from engine.funding.actions.wording import listed, move_words, named
from engine.funding.documents import Risk
from engine.funding.teaching.coaching.deciding import deciding
from engine.funding.teaching.coaching.rungs import matters_behind, reading_for
from engine.funding.teaching.coaching.unresolved import named_in, unresolved
from scenarios.teaching.lessons.lesson import actions_in

_MOST_UNKNOWNS = 3
_NOTHING_WAITS = "No client or bill is waiting. Check the limits and the questions."


class Ladder(NamedTuple):
    matter: str
    # By id, the documents to read and why.
    reading: dict[str, str]
    # Each action of the move in words, with the id of a paper that it names.
    steps: list[tuple[str, str | None]]
    reasons: list[str]
    # The sum that decides the move, where odds do.
    working: str


def ladder_of(play: Play) -> Ladder:
    """It marks `play` assisted, as any hint does."""
    hint, book = play.hint(), play.state.book
    move = actions_in(hint["actions"], play.domain)
    working = play.domain.deciding_sum(book, dates_of(play.header.draw), move)
    odds = (named_in(book, working) or unresolved(book)) if working else []
    behind = matters_behind(book, move, [each.document for each in odds if isinstance(each.document, Risk)])
    matters = listed(named(book, each.id) for each in behind if all(each is not told.document for told in odds))
    first = ["Today's move turns on what is not yet known."] * bool(working)
    first += [
        *(each.words for each in odds[:_MOST_UNKNOWNS]),
        *[f"Look {'too ' * bool(odds)}at {matters}."] * bool(matters),
    ]
    reading = {each.document.id: each.why for each in reading_for(book, move, behind)}
    papers = {source: "It gives the odds." for each in odds for source, _ in each.facts}
    steps = [(move_words(book, [each]), next(iter(each.subject_ids()), None)) for each in move]
    why = hint["why"].removesuffix(working)[len(move_words(book, move)) + 1 :].strip()
    return Ladder(
        " ".join(first) or _NOTHING_WAITS,
        papers | reading,
        [(f"{words[0].upper()}{words[1:]}.", paper) for words, paper in steps],
        [why, *(each.words for each in deciding(book, (), move) if each.words)],
        working,
    )
