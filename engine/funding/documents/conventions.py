"""How things are measured: the desk's own conventions, and extracts from public rules."""

from engine.core.documents import Document
from engine.core.documents.attributes import date, flag, rate, share, text
from engine.core.values import EARLIEST, LATEST, Day, Json


class Conventions(Document, kind="conventions", prefix="CONV"):
    """The desk's own choices of method."""

    price_of_capital = share("What capital costs a year, as a share of it.").default("10%")
    client_margin = rate("What the desk adds to a route's price when it lends to a client.").default("25bp")
    recovery = share("The share of a claim that is recovered on a default.").default("40%")
    holds_reserve = flag("Whether the desk holds a credit reserve against what providers owe it.").default(True)

    clauses = (
        "The books are kept in <currency>. Marks are taken as each morning opens.",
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
        "The desk's margin gives way, so that no client pays more than its price limit.",
        "Marks are posted to equity each morning, and at the close of a day with trades: every swap's price return, "
        "the value of protection, and the swaps' net locked spread if it is negative.",
        "Protection is worth notional x (its name's spread - premium) x the risky annuity. If no curve prices it, or "
        "it is wrong-way, its cover is worth nothing and its premiums are still owed.",
        "A fall in a swap's value frees no more capital and reserve than it takes from equity. Any excess is added to "
        "the requirement.",
        "A swap payment that is fixed but unpaid counts in exposure, margin and the reserve.",
        "Swaps under one agreement net only while an enforceable opinion covers it. Without one, each is an "
        "unmargined netting set of its own, with a share of any collateral.",
        "Protection sold by its own name, or by that name's group, is wrong-way: it covers nothing and gives no "
        "relief. Every seller bears default and CVA capital.",
        "The margin period of risk is 10 days, or 20 with illiquid collateral or a swap that is hard to replace. "
        "Haircuts on that set's collateral then grow by the square root of 2.",
        "A repo's supervisory haircut is the ten-day one x sqrt((its term in business days + 4) / 10), because it is "
        "never remargined, with 19 for 4 if a lot is illiquid. Our own lot counts at no less than its carrying amount.",
        "A borrowing at a negative rate earns interest. Once overdue, any borrowing pays at least the bank's own "
        "rate, and never less than nil.",
    )

    def fault(self) -> str | None:
        return None if 0 <= self.recovery < 1 else "recovery must be from 0% to under 100%"


class RuleExtract(Document, kind="rule", prefix="RULE"):
    """A public rule, in paraphrase."""

    source = text("Where the rule comes from.")
    checked = text("How far the paraphrase was checked against its source.").optional()
    published = date("The date of the version that it paraphrases.").optional()
    in_force = date("The first day on which that version is in force.").absent_is(EARLIEST)
    superseded_on = date("The day on which another version takes its place.").absent_is(LATEST)

    clauses = (
        "Paraphrased from {source}.",
        "How far it was checked: {checked}.",
        "This is the version of {published}.",
        "It is in force from {in_force}, and supports nothing before then.",
        "It is superseded on {superseded_on}, and supports nothing from then on.",
    )

    def brief(self) -> Json:
        """An extract that was in force when it arrived, and has no end, keeps its dates for a full reading."""
        entry = self.entry()
        if not self.has(RuleExtract.superseded_on) and self.in_force <= self.dated:
            for each in (RuleExtract.published, RuleExtract.in_force):
                entry["fields"].pop(each.name, None)
        return entry

    def in_force_on(self, day: Day) -> bool:
        return self.in_force <= day < self.superseded_on

    def fault(self) -> str | None:
        return "superseded_on must come after in_force" if self.superseded_on <= self.in_force else None
