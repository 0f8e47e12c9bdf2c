"""The scenario file, from top to bottom."""

import re
from collections.abc import Callable, Iterator, Sequence
from unicodedata import normalize

from scenarios.catalogue.scenario import every_id
from scenarios.importing.bank.lines import L, Quote
from scenarios.importing.bank.risks import Risk
from scenarios.importing.bank.settings import Settings
from scenarios.importing.bank.whole import WholeBank
from scenarios.importing.case import teaching
from scenarios.importing.case.consequences import Consequences
from scenarios.importing.case.page import Fields, Page, Value, Words, money, percent, points
from scenarios.importing.case.papers import OWN_PARTY, Papers
from scenarios.importing.sheets.rows import Row

GROUPING = (
    "To keep the case quick to play, small rows were grouped: {}. The totals, the first morning's LCR and NSFR, "
    "and all that a quote, a flow or a risk names are as in the sheets. A group has its rows' mean rate, price and "
    "maturity, so capital, the survival horizon and later days' ratios may differ a little."
)
# The variable that decides whether the stress comes.
_COMES = "stress_comes"
# A document, with the row that it came from and the comment that goes above it.
Paper = tuple[Fields, Row | None, str]
Section = tuple[str, list[Paper]]


def case_id(settings: Settings) -> str:
    """It comes from the sheets and not from a file's name, so that the same sheets always draw the same seeds."""
    words = (
        normalize("NFKD", settings.about.get("id") or f"{settings.bank.name} stress").encode("ascii", "ignore").decode()
    )
    name = re.sub(r"[\W_]+", "-", words.lower()).strip("-")[:60] or "stress"
    return f"my-{name}" if name in (*every_id(), "null") else name


def scenario_page(bank: WholeBank) -> Page:
    page, papers, settings = Page(), Papers(bank), bank.books.settings
    stresses, limits = _stresses(bank.risks), list(_limits(settings, papers))
    worst = _worst(bank.risks, stresses)
    sections = list(_sections(bank, papers))
    brought = {each: Consequences(each, bank, papers) for each in bank.risks}
    _head(page, bank, has_twin=bool(worst))
    page.line("documents:")
    page.comment("The bank itself, and its mandate. The block small-desk gives the rest of these two.", 2)
    page.item({"id": OWN_PARTY, "title": Words(settings.bank.name)}, 2, settings.row)
    tolerance = money(settings.tolerance) if isinstance(settings.tolerance, int) else percent(settings.tolerance)
    for each in ({"id": "MAN-1", "cost_tolerance": tolerance}, *limits):
        page.item(each, 2, settings.row)
    parties: list[Paper] = [
        ({"id": name, "kind": "party", "title": Words(each.name), "type": each.type, "rating": each.rating}, None, "")
        for name, each in papers.parties.items()
    ]
    for heading, documents in (*sections, ("Everyone whom these papers name.", parties)):
        if documents:
            page.line()
            page.comment(heading, 2)
        for fields, row, remark in documents:
            page.comment(remark, 2)
            page.item(fields, 2, row)
    if bank.risks:
        page.line()
        page.comment("Each risk is on the desk with its odds. Whether it happens is known on the morning of its day.")
        page.line("risks:")
    for risk in bank.risks:
        _risk(page, risk, brought[risk], papers, is_in_twin=risk in worst)
    page.line()
    if stresses:
        page.comment("The desk must survive each of these, and any part of one.")
    page.items("stresses", [_stress(title, risks, papers) for title, risks in stresses.items()])
    page.line()
    _days(page, bank, teaching.questions(bank, papers, [str(each["id"]) for each in limits]))
    return page


def _head(page: Page, bank: WholeBank, *, has_twin: bool) -> None:
    settings = bank.books.settings
    name = settings.bank.name
    page.comment(f"A liquidity stress at {name}, written by `desk import`. Edit it freely, and then run `desk check`.")
    if bank.grouped:
        page.line("#")
        page.comment(GROUPING.format(", ".join(bank.grouped)))
    page.line()
    if (spoken := name.replace("{", "(").replace("}", ")")) != name:
        settings.row.note("name", "a sentence on the desk cannot hold { or }, so there the name has round brackets")
    summary = f"{settings.days} business days on the treasury desk of {name}. Keep it able to pay, at the least cost."
    about = {"title": f"Liquidity at {name}", "summary": summary} | settings.about
    page.keys(
        {"id": Words(case_id(settings)), "version": 1, **{key: Words(about[key]) for key in ("title", "summary")}}
    )
    for key, sentences in teaching.notes(bank).items():
        page.items(key, sentences)
    page.keys({"bank": Words(spoken), "currency": settings.bank.currency, "use": ["small-desk", "treasury"]})
    holidays = sorted(settings.timeline.calendar.holidays) or None
    page.keys({"start": str(settings.first), "checkpoints": settings.days, "holidays": holidays}, row=settings.row)
    page.line()
    page.line("variables:")
    if len(accounts := bank.books.cash) > 1:
        page.comment(f"The sheets' {len(accounts)} rows of cash are one account here.", 2)
        accounts[1].row.note("name", "all the rows of cash are one account on the desk")
    amounts = {"cash": money(sum(each.amount for each in accounts)), "equity": money(settings.equity)}
    page.keys({**amounts, "ois": percent(settings.ois), "own_spread": points(settings.own_spread)}, 2, settings.row)
    if has_twin:
        page.keys({_COMES: "by_odds"}, 2)
        page.line()
        page.comment("With `--twin stress`, everyone in a class meets the same bad month.")
        page.line("twins:")
        page.keys(
            {"stress": {"summary": "The odds are the same, and the whole stress comes.", "set": {_COMES: True}}}, 2
        )
    page.line()


def _limits(settings: Settings, papers: Papers) -> Iterator[Fields]:
    minimum = None if settings.minimum_cash is None else money(settings.minimum_cash)
    for title, measure, bound, value in (
        ("Liquidity coverage", "lcr", "floor", percent(settings.lcr_floor)),
        ("Stable funding", "nsfr", "floor", percent(settings.nsfr_floor)),
        ("Survival horizon", "survival_days", "days", settings.survival_days),
        ("Cash at each close", "usable_cash", "minimum", minimum),
    ):
        if value is not None:
            yield {"id": papers.new_id("LIM"), "kind": "limit", "title": title, "measure": measure, bound: value}


def _sections(bank: WholeBank, papers: Papers) -> Iterator[Section]:
    def section(heading: str, lines: Sequence[L], write: Callable[[L], Fields]) -> Section:
        ordered = sorted(lines, key=lambda each: int(papers.id(each).partition("-")[2]))
        return heading, [(write(each), each.row, each.remark) for each in ordered]

    books = bank.books
    yield section("Securities, which the desk may pledge, lodge or sell.", books.securities, papers.lot)
    yield section("The rest of the balance sheet, which the desk cannot trade.", books.positions, papers.position)
    yield section("Committed lines.", books.commitments, papers.commitment)
    yield section(
        "Deposits. One that matures stays, on demand, unless it is withdrawn.", books.deposits, papers.deposit
    )
    yield section("What must be paid. Nothing rolls by itself.", books.debts, papers.debt)
    yield section("What is due to come in.", bank.receipts, papers.receipt)
    heading, quotes = section(
        "The board. The planner looks a few days past the end, so it stays open.", bank.quotes, papers.quote
    )
    markets: list[Quote] = [each for each in bank.quotes if each.type == "wholesale"]
    yield heading, [*((papers.curve(each), each.row, "") for each in markets), *quotes]


def _stresses(risks: list[Risk]) -> dict[str, list[Risk]]:
    """By title. A title is the same in any letter case."""
    titles, found = dict[str, str](), dict[str, dict[Risk, None]]()
    for risk in risks:
        for title in risk.stresses:
            found.setdefault(titles.setdefault(title.casefold(), title), {})[risk] = None
    return {title: list(members) for title, members in found.items()}


def _worst(risks: list[Risk], stresses: dict[str, list[Risk]]) -> list[Risk]:
    """The risks that come in the twin: the largest stress's that are left to the odds, if all can come together."""
    members = max(stresses.values(), key=len, default=risks)
    coming = [each for each in members if each.happens is not False]
    can_happen = (
        max((odds for parent, odds in each.given.items() if parent in coming), default=each.odds) for each in coming
    )
    return [each for each in coming if each.happens is None] if all(can_happen) else []


def _stress(title: str, risks: list[Risk], papers: Papers) -> Fields:
    return {"id": papers.new_id("STR"), "title": Words(title), "risks": [papers.id(each) for each in risks]}


def _risk(page: Page, risk: Risk, brings: Consequences, papers: Papers, *, is_in_twin: bool) -> None:
    page.comment(risk.remark, 2)
    fields: dict[str, Value | None] = {
        "id": papers.id(risk),
        "title": Words(risk.name),
        "odds": percent(risk.odds),
        "given": {papers.id(parent): percent(odds) for parent, odds in risk.given.items()} or None,
        "announced": risk.announced,
        "day": risk.day,
        "happens": f"${{{_COMES}}}" if is_in_twin else risk.happens,
    }
    page.keys(fields, 4, risk.row, is_item=True)
    page.line("    then:", risk.row)
    page.items("notices", [Words(each) for each in risk.news], 6, risk.row)
    for key, events in (("documents", brings.documents), ("amend", brings.amendments)):
        if events:
            page.line(f"      {key}:", risk.row)
        for event, row in events:
            page.item(event, 8, row)


def _days(page: Page, bank: WholeBank, questions: dict[int, list[Fields]]) -> None:
    under = " under each stress," * any(each.stresses for each in bank.risks)
    job = f"Your job is to pay all that falls due and keep every limit,{under} at the least expected cost."
    page.comment("The questions of each morning.")
    page.line("days:")
    for day, panels in sorted(questions.items()):
        page.keys({"day": day}, 4, is_item=True)
        page.items("notices", [job] * (day == 1), 4)
        page.items("panels", panels, 4)
