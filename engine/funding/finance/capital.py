"""The capital requirement, worked out from the book line by line."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from engine.core.book import Book
from engine.core.documents import Ref
from engine.core.values import Cents, Day, Json, as_date, rounded
from engine.funding.documents import Commitment, Loan, Lot, Obligation, Party, Position, Protection
from engine.funding.finance import buffer, collateral, ledger, losses, market, protection, reserves
from engine.funding.finance.exposure import CAPITAL_READS, SetExposure, exposures, seller_exposure
from engine.pricing.cva import Counterparty, Hedge, ba_cva, cva_weight
from engine.pricing.dates import add_months
from engine.pricing.haircuts import repo_exposure
from engine.pricing.weights import CAPITAL_RATIO, risk_weight

_WEIGHT_RULES = {
    "sovereign": "CRE20.7",
    "bank": "CRE20.18 (paragraph unverified)",
    "corporate": "CRE20.42",
    "retail_group": "CRE20.68 (from memory, unverified)",
}
# Weights that do not go by an issuer's rating.
_EQUITY = 2.5, "CRE20.57 (from memory, unverified)"
_FLAT_WEIGHTS = {
    "main_index_equity": _EQUITY,
    "other_equity": _EQUITY,
    "gold": (0.0, "CRE20.110 (from memory, unverified)"),
}
_REDUCED_CVA = "0.65 x K reduced, which is sqrt((0.5 x sum of SCVA)^2 + 0.75 x sum of SCVA^2)", "MAR50.14"
_HEDGED_CVA = (
    "0.65 x (0.25 x K reduced + 0.75 x K hedged). K reduced is sqrt((0.5 x sum of SCVA)^2 + 0.75 x sum of SCVA^2). "
    "K hedged takes correlation x hedge off each SCVA, and adds (1 - correlation^2) x hedge^2 under the root",
    "MAR50.20, 50.21",
)
# The credit conversion factor on a commitment (CRE20.98, from memory).
_UNDRAWN_SHARE = 0.4
RELATED_NAME_CORRELATION = 0.8
CONVENTION = "Desk convention"


class WorkedLine(NamedTuple):
    """One figure, with how it was reached."""

    name: str
    kind: str
    amount: float
    formula: str
    rule: str
    inputs: Json
    # Empty for an amount of money.
    unit: str = ""


def party_weight(party: Party, *, short_term: bool = False) -> float:
    return risk_weight(party.type, party.rating, short_term)


def lines(book: Book) -> list[WorkedLine]:
    return [*_loans(book), *_beside_loans(book)]


def _beside_loans(book: Book) -> list[WorkedLine]:
    sets, held = exposures(book), (lot_line(book, lot) for lot in book.live(Lot) if lot.recognised)
    return [
        *held,
        *_defaults(book, sets),
        *_cva(book, sets),
        *_repos(book),
        *_withheld(book, sets),
        *_own_business(book),
    ]


def _weighted(name: str, kind: str, amount: float, weight: float, rule: str, *, rating: str) -> WorkedLine:
    inputs = {"exposure": amount, "rating": rating, "risk_weight": weight}
    return WorkedLine(name, kind, amount * weight * CAPITAL_RATIO, "exposure x risk weight x 8%", rule, inputs)


def _weighing(party: Party) -> tuple[float, str, str]:
    return party_weight(party), _WEIGHT_RULES[party.type], party.rating


def _loans(book: Book) -> list[WorkedLine]:
    return [loan_line(book, loan.id, loan.notional, loan.borrower, loan.guarantor) for loan in book.live(Loan)]


def loan_line(book: Book, name: str, notional: Cents, borrower: Ref[Party], guarantor: Ref[Party] | None) -> WorkedLine:
    party = min(book[borrower], book[guarantor], key=party_weight) if guarantor else book[borrower]
    weight, rule, rating = party.derived(_weighing)
    return _weighted(f"Loan {name}", "loan", notional / 100, weight, rule, rating=rating)


def lot_line(book: Book, lot: Lot) -> WorkedLine:
    issuer, rating = book[lot.issuer].type, lot.rating
    weight, rule = _FLAT_WEIGHTS.get(lot.asset_class) or (risk_weight(issuer, rating), _WEIGHT_RULES[issuer])
    return _weighted(f"Recognised asset {lot.id}", "asset", lot.carrying / 100, weight, rule, rating=rating)


def _own_business(book: Book) -> Iterator[WorkedLine]:
    for position in (each for each in book.live(Position) if each.treatment.is_asset):
        amount, weight = position.amount / 100, float(position.weight)
        yield _weighted(f"Position {position.id}", "position", amount, weight, CONVENTION, rating="unrated")
    for line in book.live(Commitment):
        weight, rule, rating = _weighing(book[line.client])
        exposure = (line.drawn + _UNDRAWN_SHARE * line.undrawn) / 100
        yield _weighted(f"Commitment {line.id}", "commitment", exposure, weight, rule, rating=rating)


def _defaults(book: Book, sets: list[SetExposure]) -> Iterator[WorkedLine]:
    owing = [(f"Provider default {each.name}", each.netting_set.counterparty, each.ead) for each in sets]
    for cover in book.live(Protection):
        ead = seller_exposure(book, cover).ead
        owing.append((f"Protection seller {cover.id}", cover.seller, ead))
    for name, party_id, ead in owing:
        weight, rule, rating = _weighing(book[party_id])
        yield _weighted(name, "default", ead, weight, rule, rating=rating)


def _cva_weight(party: Party) -> float:
    usual = {"bank": "financial", "sovereign": "sovereign"}.get(party.type, "other")
    return cva_weight(party.sector or usual, party.rating)


def cover_on(book: Book, party: Ref[Party], owing: Collection[Ref[Party]]) -> list[Protection]:
    """Default protection on this party or on a company in its group. `owing` is every party with a CVA charge."""
    found = [each for each in protection.hedges(book) if market.related(book, each.reference_entity, party)]
    if not found:
        return found
    # A hedge counts once: for its own name if that owes us anything, or else for the first of its group.
    first = next(each for each in owing if market.related(book, each, party))
    return [each for each in found if party == (each.reference_entity if each.reference_entity in owing else first)]


def cva_counterparties(book: Book, sets: list[SetExposure]) -> dict[Ref[Party], Counterparty]:
    """By party. Hedges are in the order of `cover_on`."""
    by_party: dict[Ref[Party], list[tuple[float, float]]] = {}
    for each in sets:
        if each.derivatives.ead:
            sizes = each.derivatives.ead, each.maturity_years
            by_party.setdefault(each.netting_set.counterparty, []).append(sizes)
    # MAR50.11: a hedge bought outside the bank is itself a trade with its seller.
    for cover in book.live(Protection):
        sizes = seller_exposure(book, cover).ead, max(1.0, market.years_to(book, cover.end))
        by_party.setdefault(cover.seller, []).append(sizes)
    return {
        party: Counterparty(
            _cva_weight(book[party]), sizes, [_hedge(book, each, party) for each in cover_on(book, party, by_party)]
        )
        for party, sizes in by_party.items()
    }


def _hedge(book: Book, cover: Protection, party: Ref[Party]) -> Hedge:
    weight, years = _cva_weight(book[cover.reference_entity]), market.years_to(book, cover.end)
    correlation = 1.0 if cover.reference_entity == party else RELATED_NAME_CORRELATION
    return Hedge(weight, cover.notional / 100, years, correlation)


def _cva(book: Book, sets: list[SetExposure]) -> Iterator[WorkedLine]:
    if parties := list(cva_counterparties(book, sets).values()):
        found, hedged = ba_cva(parties), any(party.hedges for party in parties)
        formula, rule = _HEDGED_CVA if hedged else _REDUCED_CVA
        inputs = {"scva": found.scva, "k_reduced": found.k_reduced} | ({"k_hedged": found.k_hedged} if hedged else {})
        yield WorkedLine("BA-CVA", "cva", found.capital, formula, rule, inputs)


def repo_line(book: Book, name: str, lots: list[Lot], cash: float, lender: Party, start: Day, end: Day) -> WorkedLine:
    """Supervisory haircuts set the capital on a repo; the lender's haircuts only set the cash."""
    days = collateral.repo_period(book, lots, start, end)
    lent = sum(collateral.grossed_up(book, lot, days) for lot in lots)
    weight = party_weight(lender, short_term=as_date(end) <= add_months(as_date(start), 3))
    inputs = {"lent_with_haircuts": lent, "cash": cash, "rating": lender.rating, "risk_weight": weight}
    formula = "max(0, lent with haircuts - cash) x risk weight x 8%"
    amount = repo_exposure(lent, 0.0, cash, 0.0) * weight * CAPITAL_RATIO
    return WorkedLine(f"Repo {name}", "repo", amount, formula, f"CRE22.46, {_WEIGHT_RULES[lender.type]}", inputs)


def _repos(book: Book) -> Iterator[WorkedLine]:
    for repo in book.live(Obligation):
        if repo.lots:
            cash, lots = repo.amount / 100 - repo.interest / 100, buffer.pledged_for(book, repo)
            yield repo_line(book, repo.id, lots, cash, book[repo.payee], start_of(book, repo), repo.due.day)


def start_of(book: Book, repo: Obligation) -> Day:
    """One that the scenario gave is taken at the term that it has left."""
    return repo.drawn.day if repo.drawn else book.today


def _withheld(book: Book, sets: list[SetExposure]) -> Iterator[WorkedLine]:
    """A swap that loses value is a smaller exposure. That relief stands only as far as equity has borne the loss."""
    for loss in losses.losses(book, sets):
        freed = _tied_up(book, loss.without_it) - _tied_up(book, loss.with_it)
        if freed > loss.posted:
            formula = "capital and reserve freed by the fall in value - the part of that fall posted to equity"
            inputs = {"freed": freed, "posted": loss.posted}
            yield WorkedLine(
                f"Relief withheld on {loss.name}", "withheld", freed - loss.posted, formula, CONVENTION, inputs
            )


def _tied_up(book: Book, sets: list[SetExposure]) -> float:
    held = sum(line.amount for line in (*_defaults(book, sets), *_cva(book, sets)))
    return held + sum(each.amount for each in reserves.reserves(book, sets))


def total(figures: list[WorkedLine]) -> Cents:
    return sum(rounded(line.amount * 100) for line in figures)


def requirement(book: Book) -> Cents:
    """Loans are summed apart, since a book may hold hundreds and they seldom change."""
    for_loans = book.remembered(_for_loans, (Loan.kind, Party.kind), dated=False)
    return for_loans + book.remembered(_for_the_rest, CAPITAL_READS)


def _for_loans(book: Book) -> Cents:
    return total(_loans(book))


def _for_the_rest(book: Book) -> Cents:
    return total(_beside_loans(book))


def headroom(book: Book) -> Cents:
    return ledger.equity(book) - requirement(book)
