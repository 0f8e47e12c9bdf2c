"""The bank whose books these are: its name and its one currency, for all that is written about it."""

from typing import NamedTuple

from engine.core.values.currencies import USUAL_CURRENCY
from engine.core.values.numbers import Cents, money_words


class Bank(NamedTuple):
    name: str = "Meridian"
    currency: str = USUAL_CURRENCY

    def money(self, amount: Cents) -> str:
        """An amount with its currency, never rounded."""
        return f"{self.currency} {money_words(amount)}"

    def cost(self, amount: Cents) -> str:
        """A cost with its currency, to the whole unit or, from a million, to the ten thousand."""
        if amount >= 1_000_000_00:
            return self.money(round(amount, -6))
        return f"{self.currency} {round(amount / 100):,}"

    def filled(self, words: str) -> str:
        """Standing text, with this bank in place of `<bank>` and `<currency>`."""
        return words.replace("<currency>", self.currency).replace("<bank>", self.name) if "<" in words else words


# The bank of a scenario that names none.
MERIDIAN = Bank()
