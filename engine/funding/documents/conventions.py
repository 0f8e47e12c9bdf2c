"""How things are measured: the desk's own conventions, and extracts from public rules."""

from engine.core.attributes import flag, rate, text
from engine.core.documents import Document


class Conventions(Document, kind="conventions", prefix="CONV"):
    """The desk's own choices of method."""

    price_of_capital = rate("What a dollar of capital costs a year.").default("10%")
    client_margin = rate("What the desk adds to a route's price when it lends to a client.").default("25bp")
    recovery = rate("The share of a claim that is recovered on a default.").default("40%")
    holds_reserve = flag("Whether the desk holds a credit reserve against what providers owe it.").default(True)

    clauses = (
        "The books are kept in USD. Marks are taken as each morning opens.",
        "Amounts round to the cent, halves to even.",
        "Contracts accrue 30/360, so a quarter is 0.25, with OIS set in advance. Cash, repos, drawings and late "
        "payments accrue ACT/360. A date on a weekend or holiday rolls forward.",
        "Capital costs {price_of_capital} a year. A client pays its route's all-in price plus {client_margin}.",
        "A swap's value is its locked spread, plus the price return since the last reset. It is a management "
        "figure, and not a statutory asset.",
        "The desk {holds_reserve?holds|holds no} credit reserve against what providers owe it.",
        "Recovery on a default is taken as {recovery}.",
        "Protection on the provider hedges CVA capital and the reserve.",
        "It leaves exposure and default capital as they are.",
    )

    def fault(self) -> str | None:
        return None if 0 <= self.recovery < 1 else "recovery must be from 0% to under 100%"


class RuleExtract(Document, kind="rule", prefix="RULE"):
    """A public rule, in paraphrase."""

    source = text("Where the rule comes from.")
    checked = text("How far the paraphrase was checked against its source.").optional()

    clauses = ("Paraphrased from {source}.", "How far it was checked: {checked}.")
