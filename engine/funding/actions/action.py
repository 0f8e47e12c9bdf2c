"""What every action on the desk must state about itself."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from engine.core.book import Book
from engine.core.values import Cents
from engine.funding.actions.costs import TREASURY
from engine.funding.day.execution import Executable
from engine.funding.finance.cash import CashMove


class CashLeg(NamedTuple):
    """Cash that an action brings to an account or takes from it, in the words of a cash ladder."""

    words: str
    move: CashMove
    # The lots that the amount is worked out from, where a question could ask for that figure.
    priced_from: tuple[str, ...] = ()


class DeskAction(Executable):
    """The judge, the review and the cash ladder know an action only through these methods."""

    @abstractmethod
    def words(self, book: Book) -> str:
        """What it does, to follow "to": `draw USD 5m on “Standby line” (Q-2)`."""

    @abstractmethod
    def cost(self, book: Book) -> Cents:
        """What choosing it costs over its whole term, on this morning's book."""

    @abstractmethod
    def cash(self, book: Book) -> Iterable[CashLeg]:
        """What it moves in the desk's accounts on its own terms, without the controls. A later repayment is a debt."""

    def cost_heading(self, book: Book) -> str:
        """The request that its cost is for, or else the treasury."""
        return TREASURY
