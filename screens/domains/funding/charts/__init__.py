"""The treasury's charts. Here is what each may show today; the modules beside this one draw them."""

from collections.abc import Collection
from functools import partial

from engine.core.batches.batch import Action, Hold
from engine.core.book import Book
from engine.funding.day.projection import until_tonight
from engine.funding.finance import ratios
from engine.funding.questions import MEASURES
from engine.funding.teaching.working import coverage, discretion, pictures
from engine.funding.teaching.working.cash_fan import cash_fan
from engine.funding.teaching.working.maturities import ladder_of
from screens.domains.funding.charts.fan import fan_rows
from screens.domains.funding.charts.ladder import ladder_rows
from screens.domains.funding.charts.lcr import coverage_rows
from screens.domains.funding.pictures import contract_rows
from screens.domains.picture import Chart, Draw, Picture, Work
from screens.domains.run_facts import RunFacts
from screens.rows.cues import Cue
from screens.widgets.rows import BLANK, Row, aside, heading

_ASKED = "It would answer a question of today's."


def charts(run: RunFacts) -> dict[str, Picture]:
    begin = {"Risks": _fan, "Maturities": _ladder} | ({"LCR": _coverage} if ratios.are_reported(run.book) else {})
    return {title: Chart(partial(each, run)) for title, each in begin.items()}


def _withheld(run: RunFacts, figures: Collection[str], what: str) -> list[Row]:
    """What stands in for some figures, if one is asked for. In practice, opening the working frees those in it."""
    asked = discretion.asked(run.book, figures)
    in_the_working = run.practice and all(MEASURES[each].withholds for each in asked)
    if not asked or (in_the_working and not run.working_withheld):
        return []
    return [aside(f"{what} is left off. {_ASKED}"), *[Cue.WORKING.row] * in_the_working]


def _batch(run: RunFacts) -> tuple[list[Action], str]:
    """The drafted actions if they may be tried out, or else why they may not."""
    if not (drafted := [each for each in run.drafted if not isinstance(each, Hold)]):
        return [], ""
    if not run.practice:
        return [], "Your batch is left out, since a protected run has no dry run."
    if discretion.answers_a_question(run.book, drafted):
        return [], f"Your batch is left out. {_ASKED}"
    return drafted, ""


def _tonight(book: Book, batch: list[Action], note: str) -> tuple[Book | None, str]:
    """The book after a batch, or else why there is none."""
    if not batch:
        return None, note
    step = until_tonight(book, batch)
    return (None, "Your batch is left out, since the controls would stop it.") if step.problems else (step.tonight, "")


def _fan(run: RunFacts) -> Work:
    book, days_left, batch = run.book, run.checkpoints - run.checkpoint, _batch(run)
    withheld = _withheld(run, discretion.FAN, "The fan of cash")

    def work() -> Draw:
        if withheld:
            return lambda *_: withheld
        (tonight, note), before = _tonight(book, *batch), cash_fan(book, days_left)
        fan = cash_fan(tonight, days_left) if tonight else before
        return partial(fan_rows, fan, before if tonight else None, note, book.bank.currency)

    return work


def _ladder(run: RunFacts) -> Work:
    book, batch = run.book, _batch(run)
    withheld, no_buffer = _withheld(run, discretion.CASH, "The ladder"), _withheld(run, discretion.BUFFER, "The buffer")

    def work() -> Draw:
        tonight, note = _tonight(book, *batch)
        title = f"What falls due and what comes in, {'after your batch' if tonight else 'by contract'}, in "
        above = [heading(title + book.bank.currency), *[aside(note)] * bool(note)]
        ladder, rungs = ladder_of(tonight or book), pictures.ladder(tonight or book)
        return lambda width, _: [
            *(withheld or [*above, *ladder_rows(ladder, no_buffer, width)]),
            BLANK,
            *contract_rows(rungs, width),
        ]

    return work


def _coverage(run: RunFacts) -> Work:
    if withheld := _withheld(run, discretion.LCR, "The LCR"):
        return lambda: lambda *_: withheld
    book, history, batch = run.book, run.history, _batch(run)
    no_sums = _withheld(run, discretion.LCR_SUMS, "Tonight's figure")

    def work() -> Draw:
        days = coverage.by_day(history)
        if no_sums:
            return partial(coverage_rows, days, None, no_sums)
        if close := days[-1].close:
            return partial(coverage_rows, days, ("At the close", close), ())
        tonight, note = _tonight(book, *batch)
        name = "Tonight, with your batch" if tonight else "Tonight, if you hold"
        found = coverage.reading(tonight or until_tonight(book, [Hold()]).tonight)
        return partial(coverage_rows, days, (name, found), [aside(note)] * bool(note))

    return work
