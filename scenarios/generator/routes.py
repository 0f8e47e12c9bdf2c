"""What the generator remembers of a client and of a quote, so that it can write news and questions about them."""

from dataclasses import dataclass, field
from typing import Any

Paper = dict[str, Any]
# Later than any day of any period.
NEVER = 10**6


@dataclass(eq=False)
class Route:
    """A quote that news can touch, with what the news needs to know to be harmful or harmless."""

    quote: Paper
    lender: Paper
    # The kind of matter that it was written for.
    matter: str
    arrives: int
    # The first and the last day on which it can be of use, and the days that it takes to settle.
    first: int
    last: int
    lag: int
    # In basis points over OIS: its price, and the price past which another route beats it.
    price: int
    beaten_at: int
    # In millions: what it offers, the most that is planned on it, and the least that is of use to anyone.
    capacity: int
    load: int
    least: int
    # Those that it was written for. A line for the desk's own cash has none.
    clients: "list[ClientNeed]" = field(default_factory=list)
    # By relation, the days on which it does not hold. Only the choice of questions rests on this.
    failing: dict[str, range] = field(default_factory=dict)
    # How often it comes good, if it needs an answer or a risk bears on it.
    percent: int = 100
    # An approval on file rests on its lender's rating.
    rests_on_rating: bool = False
    # A twin's decision rests on it up to this day, and so no other news may harm it until then.
    spared_until: int = 0
    # The twin that changes a fact about it.
    twin: str | None = None

    @property
    def is_dedicated(self) -> bool:
        return "request" in self.quote

    @property
    def is_unsure(self) -> bool:
        return self.percent < 100

    def fails(self, relation: str, first: int = 0, until: int = NEVER) -> None:
        self.failing.setdefault(relation, range(first, until))


@dataclass(eq=False)
class ClientNeed:
    request: Paper
    arrives: int
    opens: int
    deadline: int
    amount: int
    years: int
    # In millions, what the loan will use unless it is guaranteed.
    capital: float
    # In basis points, all in: its ordinary price, the price of its fallback, and the most that it will pay.
    usual: int
    dear: int
    limit: int
    # Its own terms will change before it can sign, and no quote will then meet them.
    is_doomed: bool
    # Where all of its quotes settle, if that is one place.
    place: str | None = None
    routes: list[Route] = field(default_factory=list)
    # The quotes that are worth a place in the treasurer's plan.
    choices: list[Route] = field(default_factory=list)
    # What its memo has beside the plan. Any `says` comes first, and a `route` takes the plan's place.
    memo: Paper = field(default_factory=dict)
    fallback: Route = field(init=False)
    ordinary: Route = field(init=False)

    @property
    def span(self) -> int:
        return self.deadline - self.opens

    def accept(self, form: str) -> None:
        self.request["forms"] = sorted({*self.request["forms"], form})

    def cost(self, route: Route) -> int:
        return self.amount * self.years * route.price
