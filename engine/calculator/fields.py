"""The base of every calculation, and the forgiving, bounded field types that they share."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, WithJsonSchema

from engine.core.batches.models import NUMBER_SCHEMA, Model, one_of
from engine.core.documents.fields import PRICE
from engine.core.values import (
    OneCurrency,
    currency_mark,
    has_rate_unit,
    parse_amount,
    parse_count,
    parse_date,
    parse_flag,
    parse_plain_number,
    parse_rate,
)
from engine.pricing.weights import RATINGS

Answer = Mapping[str, float | str | None]

# These bound the work that one request can ask for.
MAX_ROWS = 5_000
_MAX_YEARS = 200


class Calculation(Model):
    """The inputs of one kind of request."""

    @abstractmethod
    def answer(self) -> Answer:
        """The results by name. Raises ValueError where valid inputs have no answer."""


def choices(names: Sequence[str]) -> WithJsonSchema:
    """Lists `names` in a field's schema."""
    return WithJsonSchema({"type": "string", "enum": list(names)})


def after(name: str, *, or_same: bool = False) -> AfterValidator:
    """Refuses a date or time that comes before the field `name`, which must be declared earlier."""

    def check(value: date | float, info: ValidationInfo) -> date | float:
        earlier = info.data.get(name)
        if earlier is not None and (value < earlier or (value == earlier and not or_same)):
            raise ValueError(f"{value} must be {'at or ' * or_same}after {name}, which is {earlier}.")
        return value

    return AfterValidator(check)


def _money(raw: object, info: ValidationInfo) -> float:
    amount = parse_amount(raw, None)
    if isinstance(info.context, OneCurrency):
        info.context.add(currency_mark(raw))
    return float(amount)


def _ratio(raw: object) -> float:
    """Like a rate, but a bare number may be above 1."""
    return float(parse_rate(raw) if isinstance(raw, str) and has_rate_unit(raw) else parse_plain_number(raw))


def _paid(raw: object) -> float:
    """Programs send rates such as 0.12, so a bare rate that is paid is questioned only from a half."""
    rate = parse_rate(raw)
    return float(PRICE.parse_typed(raw) if 2 * abs(rate) >= 1 else rate)


_NUMBER = BeforeValidator(_ratio)
_PLAIN = BeforeValidator(lambda raw: float(parse_plain_number(raw)))
_MONEY = BeforeValidator(_money)
_PRICE = BeforeValidator(lambda raw: float(PRICE.parse_typed(raw)))
_RATE = BeforeValidator(lambda raw: float(parse_rate(raw)))

Number = Annotated[float, _NUMBER, NUMBER_SCHEMA]
Intensity = Annotated[float, Field(ge=0), _NUMBER, NUMBER_SCHEMA]
Amount = Annotated[float, Field(ge=0), _MONEY, NUMBER_SCHEMA]
SignedAmount = Annotated[float, _MONEY, NUMBER_SCHEMA]
Years = Annotated[float, Field(ge=0, le=_MAX_YEARS), _PLAIN, NUMBER_SCHEMA]
Months = Annotated[float, Field(ge=0, le=12 * _MAX_YEARS), _PLAIN, NUMBER_SCHEMA]
Days = Annotated[int, Field(ge=1), BeforeValidator(parse_count), NUMBER_SCHEMA]
Rate = Annotated[float, Field(ge=-1, le=10), BeforeValidator(_paid), NUMBER_SCHEMA]
Premium = Annotated[Rate, Field(ge=0)]
# A spread on funding is seldom a tenth, so a bare 0.85 is questioned, as it is in a scenario.
Spread = Annotated[float, Field(ge=-1, le=10), _PRICE, NUMBER_SCHEMA]
PositiveRate = Annotated[float, Field(ge=0, le=10), _RATE, NUMBER_SCHEMA]
Share = Annotated[float, Field(ge=0, le=1), _RATE, NUMBER_SCHEMA]
Day = Annotated[date, BeforeValidator(parse_date)]
Flag = Annotated[bool, BeforeValidator(parse_flag)]
Rating = Annotated[str, one_of(*RATINGS), choices(RATINGS)]
