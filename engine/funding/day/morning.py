"""Opening a day. Live play and every projection come through this one function."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.core.book import Blotter
from engine.core.book.draw import Draw, Script, start_morning
from engine.core.values import Day
from engine.funding.day import (
    approvers,
    arrivals,
    banking_book,
    booked_deals,
    fixings,
    margin_calls,
    overnight,
    settlement,
    statement,
)
from engine.funding.day.answers import Answers
from engine.funding.finance import cash


class News(NamedTuple):
    """All that the world does on one morning."""

    script: Script
    # How questions are answered. With None, nobody answers, whatever is due.
    answers: Answers | None
    # The days before, which say on what terms a deal was booked.
    earlier: Sequence[Script] = ()

    @classmethod
    def of(cls, draw: Draw, checkpoint: int) -> "News":
        *earlier, script = draw["days"][:checkpoint]
        return cls(script, Answers.of(draw), earlier)

    @classmethod
    def none(cls, date: Day) -> "News":
        return cls(Script(date=str(date), documents=[], amendments=[], notices=[], panels=[], checks=[]), None)


def open_day(blotter: Blotter, news: News, *, restated: bool = True, accrued: bool = True) -> None:
    """Without `restated`, the reserve and the statement are left for the caller to bring up to date.

    A caller that reads no balance at all can do without `accrued` too.
    """
    yesterday = blotter.book.today
    start_morning(blotter, news.script)
    if blotter.checkpoint > 1 and accrued:
        overnight.accrue(blotter, yesterday)
        overnight.collect(blotter, yesterday)
    overnight.reopen_markets(blotter)
    arrivals.settle_risks(blotter, news.script)
    # Before the rest, so that this morning's amendments reach a request that has reopened.
    booked_deals.change_deals(blotter, news.script, news.earlier)
    arrivals.announce(blotter, news.script)
    arrivals.apply_letters(blotter)
    banking_book.pass_on(blotter)
    fixings.fix_periods(blotter)
    for flow in cash.flows_due_by(blotter.book, blotter.clock):
        settlement.settle(blotter, flow)
    if news.answers is not None:
        approvers.answer(blotter, news.answers)
    margin_calls.call_margin(blotter)
    if restated:
        statement.restate(blotter)
