"""What a run cost, in parts that add up to the cent: paid = benchmark + waste + luck."""

from typing import NamedTuple

from engine.core.values import Bank, Cents, Json, money_text, rounded
from engine.funding.documents import Mandate
from engine.funding.documents.mandate import LEAST_TOLERANCE
from engine.funding.grading.verdicts import Hindsight
from engine.funding.planning.prospects import Parts

# Waste of one tolerance then keeps 0.79 of the reward, and three times that keeps 0.55.
_STEEPNESS = 0.27


class RunCost(NamedTuple):
    # What is spent, what the best plan still expects to spend, and what failing a client or running a risk saved.
    paid: Parts
    waste: Parts
    luck: Parts
    mandate: Mandate
    bank: Bank
    # What may be waste, but was not proved so. It stays in the benchmark, and must not widen the tolerance.
    unproved: Parts = Parts()

    @classmethod
    def of(cls, past: Hindsight) -> "RunCost":
        days = past.comparisons
        paid = Parts.summed([Parts.of(past.desk.committed), *(each.forfeit for each in days)])
        waste, luck = Parts.summed(each.loss for each in days), Parts.summed(each.luck for each in days)
        return cls(
            paid, waste, luck, past.book.only(Mandate), past.book.bank, Parts.summed(each.unproved for each in days)
        )

    @property
    def benchmark(self) -> Parts:
        """The best expected cost on day 1, with what new matters and surprises added. It is all that is left."""
        return self.paid.less(self.waste).less(self.luck)

    @property
    def tolerance(self) -> Cents:
        return self.mandate.tolerance_on(self.benchmark.less(self.unproved).total)

    @property
    def thrift(self) -> float:
        """The share of the reward that this much waste leaves. A mandate with no tolerance still gives a slope."""
        return 1 / (1 + _STEEPNESS * self.waste.total / (self.tolerance or LEAST_TOLERANCE))

    def with_more_waste(self, amount: Cents) -> "RunCost":
        """The benchmark, and so the tolerance, stay as they are."""
        less = Parts(clients=-amount)
        return self._replace(paid=self.paid.less(less), waste=self.waste.less(less))

    def is_trifle(self, loss: Cents) -> bool:
        return loss < self.tolerance / 10 and not self.beyond_tolerance()

    def beyond_tolerance(self) -> str:
        """Why the waste does not qualify, or nothing. Each part has its own share, and the floor is for both."""
        words = self.bank.cost
        wasted, share = f"The desk wasted {words(self.waste.total)}", self.mandate.cost_tolerance
        if not 0 < share <= 1:
            return f"{wasted}, and the tolerance is {words(self.tolerance)}." * (self.waste.total > self.tolerance)
        names = "its clients", "its own cash, collateral and capital"
        parts = zip(names, self.waste, self.benchmark.less(self.unproved), strict=True)
        over = [(name, waste, rounded(share * best)) for name, waste, best in parts if waste > share * max(0, best)]
        if sum(waste for _, waste, _ in over) <= LEAST_TOLERANCE:
            return ""
        name, waste, allowed = max(over, key=lambda each: each[1])
        if len(over) > 1:
            return f"{wasted}, and the tolerance is {words(self.tolerance)}."
        part = "" if words(waste) == words(self.waste.total) else f", {words(waste)} of it"
        return f"{wasted}{part} on {name}, where the tolerance is {words(max(allowed, LEAST_TOLERANCE))}."

    def to_dict(self) -> Json:
        figures = {"paid": self.paid, "benchmark": self.benchmark, "waste": self.waste, "luck": self.luck}
        return {name: money_text(each.total) for name, each in figures.items()} | {
            "tolerance": money_text(self.tolerance)
        }
