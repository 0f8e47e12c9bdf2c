"""The capital requirement and the credit reserve, worked out from the book, each with its working."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.book import Book
from engine.core.calendar import as_date
from engine.core.documents import Document
from engine.core.values import Cents, Json, rounded
from engine.funding import collateral, ledger, market
from engine.pricing.cva import Counterparty, Hedge, ba_cva, cva_weight
from engine.pricing.dates import add_months
from engine.pricing.haircuts import lent_haircut, repo_exposure
from engine.pricing.reserve import credit_reserve
from engine.pricing.saccr import Margin, Trade, saccr
from engine.pricing.weights import CAPITAL_RATIO, risk_weight

# Weights that do not go by an issuer's rating (CRE20.57 and CRE20.110, from memory).
_FLAT_WEIGHTS = {"main_index_equity": 2.5, "other_equity": 2.5, "gold": 0.0}
RELATED_NAME_CORRELATION = 0.8


class Line(NamedTuple):
    """One figure in USD, with how it was reached."""

    name: str
    kind: str
    amount: float
    formula: str
    rule: str
    inputs: Json


class SetExposure(NamedTuple):
    netting_set: Document
    swaps: list[Document]
    values: list[float]
    value: float
    collateral: float
    ead: float
    # Notional-weighted, and at least a year. Only what is classed as a derivative bears CVA capital.
    maturity_years: float
    derivative_ead: float
    inputs: Json


def party_weight(party: Document, *, short_term: bool = False) -> float:
    return risk_weight(party["type"], party["rating"], short_term)


def _is_derivative(book: Book, swap: Document) -> bool:
    letters = (each for each in book.live("classification_letter") if each["covers"] == swap.id)
    return all(letter["treatment"] == "derivative" for letter in letters)


def _trade(book: Book, swap: Document, value: float) -> Trade:
    lot, years = book[swap["lot"]], market.years_to(book, swap["end"])
    # Receiving the return is long the issuer's credit, as selling protection is.
    return Trade(
        "credit",
        swap.dollars("notional"),
        0,
        years,
        years,
        -market.sign(swap),
        value,
        lot["issuer"],
        lot["rating"],
    )


def exposure(book: Book, netting_set: Document) -> SetExposure:
    swaps = sorted(market.swaps_in(book, netting_set.id), key=lambda swap: swap.id)
    values = {swap.id: market.swap_value(book, swap) for swap in swaps}
    agreement = collateral.agreement_on(book, netting_set.id)
    held = collateral.held_for_capital(book, agreement) if agreement else 0.0
    margin = Margin(agreement.dollars("threshold"), agreement.dollars("minimum_transfer")) if agreement else None
    trades = [_trade(book, swap, values[swap.id]) for swap in swaps if _is_derivative(book, swap)]
    result = saccr(trades, held, margin)
    derivative_ead = result.ead if trades else 0.0
    financing_ead = sum(_financing_exposure(book, swap) for swap in swaps if not _is_derivative(book, swap))
    notional = sum(trade.notional for trade in trades)
    years = max(1.0, sum(trade.notional * trade.maturity_years for trade in trades) / notional) if notional else 1.0
    inputs = {
        "value": sum(values.values()),
        "collateral": held,
        "margined": margin is not None,
        "replacement_cost": result.replacement_cost,
        "addon": result.addon,
        "multiplier": result.multiplier,
        "securities_financing": financing_ead,
    }
    return SetExposure(
        netting_set,
        swaps,
        list(values.values()),
        inputs["value"],
        held,
        derivative_ead + financing_ead,
        years,
        derivative_ead,
        inputs,
    )


def _financing_exposure(book: Book, swap: Document) -> float:
    lot = book[swap["lot"]]
    lent = swap.dollars("face") * market.price(book, lot) / 100
    cash = swap.dollars("financing" if "financing" in swap.fields else "notional")
    return repo_exposure(lent, lent_haircut(*collateral.lot_terms(book, lot)), cash, 0.0)


def exposures(book: Book) -> list[SetExposure]:
    in_use = sorted({swap["netting_set"] for swap in book.live("swap")})
    return [exposure(book, book[name]) for name in in_use]


def lines(book: Book, sets: list[SetExposure] | None = None) -> list[Line]:
    sets = exposures(book) if sets is None else sets
    return [*_held_assets(book), *_defaults(book, sets), *_cva(book, sets), *_repos(book)]


def _weighted(name: str, kind: str, amount: float, weight: float, rule: str, **inputs: object) -> Line:
    formula = "exposure x risk weight x 8%"
    return Line(
        name,
        kind,
        amount * weight * CAPITAL_RATIO,
        formula,
        rule,
        {**inputs, "exposure": amount, "risk_weight": weight},
    )


def _held_assets(book: Book) -> Iterator[Line]:
    for loan in book.live("loan"):
        weight = min(party_weight(book[loan[role]]) for role in ("borrower", "guarantor") if role in loan.fields)
        yield _weighted(f"Loan {loan.id}", "loan", loan.dollars("notional"), weight, "CRE20.7, 20.18, 20.42")
    for lot in book.live("lot"):
        if lot["recognised"]:
            yield lot_line(book, lot)


def lot_line(book: Book, lot: Document) -> Line:
    weight = _FLAT_WEIGHTS.get(lot["asset_class"], risk_weight(book[lot["issuer"]]["type"], lot["rating"]))
    return _weighted(f"Recognised asset {lot.id}", "asset", lot.dollars("carrying"), weight, "CRE20.7, 20.18, 20.42")


def _defaults(book: Book, sets: list[SetExposure]) -> Iterator[Line]:
    for each in sets:
        weight = party_weight(book[each.netting_set["counterparty"]])
        yield _weighted(f"Provider default {each.netting_set.id}", "default", each.ead, weight, "CRE52.1, CRE20.18")
    for cover in book.live("protection"):
        years, reference = market.years_to(book, cover["end"]), book[cover["reference_entity"]]
        trade = Trade("credit", cover.dollars("notional"), 0, years, years, 1, 0.0, reference.id, reference["rating"])
        ead = saccr([trade], 0.0, Margin(0.0, 0.0)).ead
        yield _weighted(
            f"Protection seller {cover.id}",
            "default",
            ead,
            party_weight(book[cover["seller"]]),
            "CRE52.1, 52.52",
        )


def _cva_weight(party: Document) -> float:
    usual = {"bank": "financial", "sovereign": "sovereign"}.get(party["type"], "other")
    return cva_weight(party.get("sector", usual), party["rating"])


def cover_on(book: Book, party: str) -> list[Document]:
    """Default protection on this party or on a company in its group."""
    return [
        each
        for each in book.live("protection")
        if each["risk"] == "default" and market.related(book, each["reference_entity"], party)
    ]


def _cva(book: Book, sets: list[SetExposure]) -> Iterator[Line]:
    by_party: dict[str, list[tuple[float, float]]] = {}
    for each in sets:
        if each.derivative_ead:
            by_party.setdefault(each.netting_set["counterparty"], []).append((each.derivative_ead, each.maturity_years))
    if not by_party:
        return
    parties, inputs = [], {}
    for party, netting_sets in by_party.items():
        hedges = [
            Hedge(
                _cva_weight(book[each["reference_entity"]]),
                each.dollars("notional"),
                market.years_to(book, each["end"]),
                1.0 if each["reference_entity"] == party else RELATED_NAME_CORRELATION,
            )
            for each in cover_on(book, party)
        ]
        parties.append(Counterparty(_cva_weight(book[party]), netting_sets, hedges))
        inputs[party] = {
            "risk_weight": parties[-1].risk_weight,
            "netting_sets": [{"ead": ead, "maturity_years": years} for ead, years in netting_sets],
            "hedges": [{"notional": each.notional, "maturity_years": each.maturity_years} for each in hedges],
        }
    formula = "0.65 x K, from SCVA = risk weight x sum of M x EAD x DF(M) / 1.4; hedged, 0.25 K_reduced + 0.75 K_hedged"
    yield Line("BA-CVA", "cva", ba_cva(parties).capital, formula, "MAR50.14-15, 50.20-26", inputs)


def repo_line(book: Book, name: str, lots: list[Document], cash: float, lender: Document, start: str, end: str) -> Line:
    """Supervisory haircuts set the capital on a repo; the lender's haircuts only set the cash."""
    lent = sum(
        market.market_value(book, lot) / 100 * (1 + lent_haircut(*collateral.lot_terms(book, lot))) for lot in lots
    )
    weight = party_weight(lender, short_term=as_date(end) <= add_months(as_date(start), 3))
    return _weighted(
        f"Repo {name}",
        "repo",
        repo_exposure(lent, 0.0, cash, 0.0),
        weight,
        "CRE22.46, 22.49",
        lent_with_haircuts=lent,
        cash=cash,
    )


def _repos(book: Book) -> Iterator[Line]:
    for repo in book.live("obligation"):
        if "lots" in repo.fields:
            cash = repo.dollars("amount") - repo.dollars("interest")
            lots = [book[lot] for lot in repo["lots"]]
            yield repo_line(book, repo.id, lots, cash, book[repo["payee"]], repo["drawn"], repo["due"])


def total(figures: list[Line]) -> Cents:
    return sum(rounded(line.amount * 100) for line in figures)


def requirement(book: Book) -> Cents:
    return total(lines(book))


def headroom(book: Book) -> Cents:
    return ledger.equity(book) - requirement(book)


def reserve_lines(book: Book, sets: list[SetExposure] | None = None) -> list[Line]:
    conventions = book.only("conventions")
    if not conventions["holds_reserve"]:
        return []
    found, covered = [], set()
    # A party's protection counts once, against its largest netting set.
    for each in sorted(exposures(book) if sets is None else sets, key=lambda each: -each.value):
        party = each.netting_set["counterparty"]
        agreement = collateral.agreement_on(book, each.netting_set.id)
        own_cover = [
            cover for cover in cover_on(book, party) if cover["reference_entity"] == party and party not in covered
        ]
        covered.add(party)
        inputs: Json = {
            "value": each.value,
            "years": max(market.years_to(book, swap["end"]) for swap in each.swaps),
            "rate": float(market.rate_of(book, "ois")),
            "cds_spread": max(0.0, float(market.rate_of(book, "provider_cds", party))),
            "recovery": float(conventions["recovery"]),
            "cap": agreement
            and max(
                agreement.dollars("threshold") + agreement.dollars("minimum_transfer"),
                each.value - each.collateral,
            ),
            "protection": [(cover.dollars("notional"), market.years_to(book, cover["end"])) for cover in own_cover],
        }
        formula = "(1 - recovery) x sum over quarters of uncovered exposure x discount factor x chance of default"
        found.append(
            Line(
                f"Credit reserve {each.netting_set.id}",
                "reserve",
                credit_reserve(**inputs),
                formula,
                "Desk convention",
                inputs,
            )
        )
    return found
