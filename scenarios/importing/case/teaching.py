"""The aims, the notes for the debrief and the daily questions, chosen by what the bank has."""

from collections.abc import Iterator

from scenarios.importing.bank.lines import Line, Quote, Security
from scenarios.importing.bank.whole import WholeBank
from scenarios.importing.case.page import Fields
from scenarios.importing.case.papers import Papers

# A figure for the whole bank is asked only if a person could work it out, and cite its sources.
_MOST_SOURCES = 25


def notes(bank: WholeBank) -> dict[str, list[str]]:
    """By the scenario's key."""
    types = {each.type for each in bank.quotes}
    is_under_water = any(each.held_at == "cost" and each.value < each.amount for each in bank.books.securities)
    themes = (
        (
            True,
            "Know what falls due on each day, and which source could meet it in time at the least cost.",
            "Cash that is raised early costs its spread for every night. What can wait should wait.",
            "Which of our sources of cash would you trust least in a bad week, and why?",
        ),
        (
            bool(bank.risks),
            "Size the buffer to the stress that must be survived, and add to it only as the odds rise.",
            "Whether a risk came is luck. The review reports it apart, and it changes no mark.",
            "The buffer bought nothing if the stress passed. How would you defend its cost to the board?",
        ),
        (
            "central_bank" in types,
            "Lodge collateral with the central bank before it is needed, because it cannot be done on the day.",
            "Borrowing against what is no liquid asset adds cash and uses up none of the buffer, so it lifts the LCR.",
            "How much of our collateral could the central bank lend against tomorrow morning?",
        ),
        (
            is_under_water and "bid" in types,
            "See that a repo raises cash and realises nothing, while a sale makes the whole loss real.",
            "A security that is held at cost takes its whole loss out of equity when it is sold.",
            "What would our depositors learn from the first sale at a loss?",
        ),
        (
            "wholesale" in types,
            "Treat the term premium as the price of insurance against a market that may shut.",
            "Overnight money is the cheapest, and all of it falls due on the day that the market shuts.",
            "How much of our plan assumes that wholesale money will roll?",
        ),
    )
    chosen = [each[1:] for each in themes if each[0]]
    return {key: [each[place] for each in chosen] for place, key in enumerate(("aims", "debrief", "discussion"))}


def questions(bank: WholeBank, papers: Papers, limits: list[str]) -> dict[int, list[Fields]]:
    """By day. The first morning's are about single papers, and the others are spread over the days that follow."""
    first, later = list(_opening(bank, papers)), list(_later(bank, papers))
    days = bank.books.settings.days
    asked = {1: first or later[:1]}
    later = later[0 if first else 1 :][: max(0, days - 2)]
    for place, each in enumerate(later):
        asked[2 + place * (days - 2) // len(later)] = [each]
    if limits:
        asked.setdefault(days, []).append({"conclude": "limit_kept", "about": limits[:1]})
    return asked


def _about(papers: Papers, key: str, name: str, *lines: Line) -> Fields:
    return {key: name, "about": [papers.id(each) for each in lines]}


def _lasting(bank: WholeBank) -> list[Security]:
    """Those that will not have been redeemed when they are asked about, the largest first."""
    horizon = bank.books.settings.horizon
    lots = (each for each in bank.books.securities if not each.matures or each.matures > horizon)
    return sorted(lots, key=lambda each: -each.amount)


def _first(bank: WholeBank, kind: str) -> Quote | None:
    return next((each for each in bank.quotes if each.type == kind), None)


def _opening(bank: WholeBank, papers: Papers) -> Iterator[Fields]:
    """On the first morning nothing can have been sold or paid."""
    lots, borrowings = _lasting(bank), [each for each in bank.books.debts if each.type == "wholesale"]
    if (bid := _first(bank, "bid")) and bid.lot:
        yield _about(papers, "ask", "loss_on_sale", bid.lot, bid)
    elif at_cost := [each for each in lots if each.held_at == "cost"]:
        yield _about(papers, "ask", "unbooked_loss", at_cost[0])
    if (market := _first(bank, "wholesale")) and borrowings:
        yield _about(papers, "conclude", "can_roll", min(borrowings, key=lambda each: each.due), market)


def _later(bank: WholeBank, papers: Papers) -> Iterator[Fields]:
    books, horizon = bank.books, bank.books.settings.horizon
    lots, on_call = _lasting(bank), [*books.deposits, *books.commitments]
    at_risk = [line for risk in bank.risks for effect in risk.effects for line in effect.on if line in on_call]
    if on_call:
        yield _about(papers, "ask", "run_off", max(at_risk or on_call, key=lambda each: each.amount))
    if lots:
        yield _about(
            papers, "conclude", "liquid_asset", next((each for each in lots if each.level == "other"), lots[0])
        )
    if (market := _first(bank, "wholesale")) and len(market.spreads) > 1 and market.expires >= horizon:
        yield _about(papers, "ask", "term_premium", market)
    if lots and (line := _first(bank, "repo") or _first(bank, "central_bank")) and line.expires >= horizon:
        yield _about(
            papers,
            "ask",
            "cash_raised",
            next((each for each in lots if each.asset_class in line.haircuts), lots[0]),
            line,
        )
    if len(books.securities) <= _MOST_SOURCES:
        yield {"ask": "liquid_assets"}
    if on_call and len(books.securities) + len(on_call) + len(books.positions) <= _MOST_SOURCES:
        yield from ({"ask": each} for each in ("net_outflows", "lcr", "survival_days", "nsfr"))
