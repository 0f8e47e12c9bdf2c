"""Which of the figures that a question can ask for could be read off each picture."""

from collections.abc import Collection, Sequence

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.book.panels import Panel

CASH = ("cash_after_dues",)
# A step in the fan may be a swap's next payment.
FAN = (*CASH, "swap_payment")
BUFFER = ("liquid_assets", "lcr", "survival_days")
# Last night's ratio is all but this morning's, so the days before give it away too.
LCR = ("lcr",)
# The ratio with what a trade does to it tells the two sums behind it.
LCR_SUMS = ("liquid_assets", "net_outflows", "run_off")


def _questions(book: Book) -> list[Panel]:
    return [each for each in book.live(Panel) if each.type == "number"]


def asked(book: Book, figures: Collection[str]) -> list[str]:
    """Those of these figures that today's questions ask for."""
    return [each.ask for each in _questions(book) if each.ask in figures]


def answers_a_question(book: Book, actions: Sequence[Action]) -> bool:
    """Whether a question asks what one of these trades would raise or lose: it names both a lot and its quote."""
    pairs = [set(each.about) for each in _questions(book) if len(each.about) > 1]
    return any(pair.issubset(each.subject_ids()) for each in actions for pair in pairs)
