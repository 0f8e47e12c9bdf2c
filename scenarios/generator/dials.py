"""The `generate:` block of a scenario file."""

from collections.abc import Collection
from dataclasses import dataclass

from engine.core.values import parse_count, parse_word, tidy
from engine.funding.documents import Mandate
from scenarios.files.source import FileEntry
from scenarios.files.timeline import MAX_CHECKPOINTS

# A request needs two days' notice and two more to settle.
FEWEST_DAYS = 5
MOST_MATTERS, MOST_A_DAY, MOST_OPEN = 1500, 5, 40
DIALS = ("days", "matters", "open_at_once", "depth", "cost_tolerance", "answers_a_day", "kinds", "changes", "pairings")
FLIPPED, FALSE_COMPLETION = "flipped", "false_completion"
# Each twin, with the kind of matter whose deciding fact it changes. A small world has only the first few.
TWINS = {
    FLIPPED: "request",
    FALSE_COMPLETION: "request",
    "unknown_as_permission": "indicative_quote",
    "stale_premise": "instruction",
    "over_caution": "shaky_lender",
    "report_over_decision": "hearsay",
}
# Among the `changes`, it lets approvers be late. It is no piece of news, since their rules give the odds.
SILENCE = "silence"


@dataclass(frozen=True)
class Dials:
    days: int
    matters: int
    open_at_once: int
    depth: int
    cost_tolerance: str
    answers_a_day: int
    kinds: tuple[str, ...]
    changes: tuple[str, ...]
    held_out: bool

    @property
    def notice(self) -> int:
        """The most days from a matter's arrival to its decision, which is what keeps several open at once."""
        return min(8, max(2, round(self.open_at_once * self.days / self.matters) - 1))

    @property
    def rivals(self) -> int:
        """The most requests that compete for one thing."""
        return min(5, 3 + self.open_at_once // 8)

    @property
    def is_gentle(self) -> bool:
        """At the least depth, the desk's own cash comes in small sums and simple shapes."""
        return self.depth == 1

    @property
    def twins(self) -> list[str]:
        """There is room for `flipped`, and for one more in every four matters."""
        drawn = [twin for twin, kind in TWINS.items() if twin == FLIPPED or kind in self.kinds]
        return drawn[: 1 + self.matters // 4]


def read_dials(block: FileEntry, kinds: Collection[str], changes: Collection[str], currency: str) -> Dials:
    block.only(*DIALS)
    days = _count_in_range(block, "days", FEWEST_DAYS, MAX_CHECKPOINTS)
    matters = _count_in_range(block, "matters", 1, min(MOST_MATTERS, MOST_A_DAY * days))
    with block.blaming("cost_tolerance"):
        tolerance = tidy(block.values.get("cost_tolerance", "5%"), "a share")
        Mandate.schema.fields["cost_tolerance"].parse_typed(tolerance, currency)
    with block.blaming("pairings"):
        pairings = parse_word(block.values.get("pairings", "usual"), ("usual", "held_out"))
    return Dials(
        days,
        matters,
        _count_in_range(block, "open_at_once", 1, min(matters, MOST_OPEN), default=min(matters, 5)),
        _count_in_range(block, "depth", 1, 3, default=2),
        tolerance,
        _count_in_range(block, "answers_a_day", 1, 4, default=1),
        _listed(block, "kinds", kinds),
        _listed(block, "changes", (*changes, SILENCE)),
        pairings == "held_out",
    )


def _count_in_range(block: FileEntry, dial: str, least: int, most: int, default: int | None = None) -> int:
    if default is not None and dial not in block.values:
        return default
    with block.blaming(dial):
        if not least <= (value := parse_count(block.required(dial))) <= most:
            raise ValueError(f"with these dials a fair world needs a number from {least} to {most}, not {value}.")
    return value


def _listed(block: FileEntry, dial: str, known: Collection[str]) -> tuple[str, ...]:
    """In the generator's own order, so that the order in the file changes no draw."""
    given = block.values.get(dial, list(known))
    with block.blaming(dial):
        chosen = {parse_word(each, known) for each in (given if isinstance(given, list) else [given])}
        if not chosen:
            raise ValueError("name at least one.")
    return tuple(each for each in known if each in chosen)
