"""When a trade settles, on the calendar that the desk itself uses."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from engine.calculator.fields import MAX_ROWS, Answer, Calculation, Day
from engine.core import values
from engine.core.values import Calendar, days_between, parse_lag


class Settlement(Calculation):
    """When a trade that is agreed on a day would land."""

    trade_date: Day = Field(description="The day on which it is agreed. Its place may be closed that day.")
    settlement: Annotated[str, BeforeValidator(parse_lag)] = Field(description="As the quote gives it: T+1 15:00.")
    closed_on: list[Day] = Field([], max_length=MAX_ROWS, description="The days on which the quote's place is closed.")
    holidays: list[Day] = Field([], max_length=MAX_ROWS, description="The packet's holidays.")

    def answer(self) -> Answer:
        calendar = Calendar(frozenset(map(values.Day.of, (*self.holidays, *self.closed_on))))
        agreed = values.Day.of(self.trade_date)
        lands = calendar.settles(agreed, self.settlement)
        return {"settles": str(lands), "date": str(lands.day), "calendar_days": days_between(agreed, lands.day)}
