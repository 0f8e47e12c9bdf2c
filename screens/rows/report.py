"""A graded run as rows: the verdict, the score by day and by function, and each check."""

import re
from collections.abc import Iterable, Mapping, Sequence

from engine.core.book import Book
from engine.core.domain import Domain
from engine.core.grading.plain_words import plainly
from engine.core.grading.report import Report
from engine.core.values import Json, Moment, cents, date_words
from scenarios.teaching.demos.story import MEANINGS, mark_of, score_words
from scenarios.teaching.lessons.feedback import Feedback
from screens.rows.documents import clause_on, name
from screens.widgets.rows import BLANK, Row, aside, said, section
from screens.widgets.text import BAD, FACT, GOOD, MUTED, WARNING, counted, short_money, text, titled

_BAR = 20
# For a check that failed only on its evidence: by cause, the words that say which part was right.
_RIGHT_PART = {
    **dict.fromkeys(("not_decisive", "padded"), "Your finding was right. "),
    **dict.fromkeys(("missing_source", "stated_flatly", "needless_caveat"), "Your figure was right. "),
}
_FIGURE = re.compile(r"\b[a-z_]+\([A-Z0-9., -]*\) is -?[0-9]")


def bar(share: float, style: str, width: int = _BAR) -> tuple[tuple[str, str], tuple[str, str]]:
    filled = round(max(0.0, min(1.0, share)) * width)
    return ("█" * filled, style), ("░" * (width - filled), "$foreground 20%")


def score_row(label: str, score: float | None, note: str = "") -> Row:
    if score is None:
        return said((f"{label:<19}{note or 'not scored'}", MUTED))
    style = "$success" if score >= 80 else "$warning" if score >= 50 else "$error"
    return said(f"{label:<19}", *bar(score / 100, style), (f"{score:>4.0f} ", "bold"), (note, MUTED))


def so_far_rows(report: Report) -> list[Row]:
    """The correctness of the days played, beside that for the whole period."""
    played = sum(day["score"] for day in report.days) / report.reached if report.reached else None
    return [
        score_row("Days played", played, f"correctness over {counted(report.reached, 'day')}"),
        score_row("Whole period", report.correctness, f"earned so far, over {counted(report.checkpoints, 'day')}"),
    ]


def qualified_rows(report: Report) -> list[Row]:
    verdict = ("✓ QUALIFIED", GOOD) if report.qualified else ("✗ NOT QUALIFIED", BAD)
    mark = "No mark" if report.score is None else f"Mark {score_words(mark_of(report))} of 100"
    rows = [said((f"{mark}  ", "bold"), verdict, ("  assisted" * report.assisted, WARNING))]
    return [*rows, *(said(plainly(reason), mark="· ") for reason in report.reasons)]


def verdict_rows(report: Report) -> list[Row]:
    parts = {"Correctness": report.correctness, "Decisions": report.decisions, "Client outcome": report.client_outcome}
    rows = [score_row(label, score) for label, score in parts.items() if score is not None]
    return [*qualified_rows(report), BLANK, *section("Parts of the mark", rows)]


def day_rows(report: Report) -> list[Row]:
    return [
        score_row(f"Day {day['checkpoint']:<3}{date_words(day['date'])}", day["score"], _failed(day["failed"]))
        for day in report.days
        if day["reached"]
    ]


def _failed(count: int) -> str:
    return f"{count} failed" if count else ""


def function_rows(checks: Sequence[Json]) -> list[Row]:
    rows = []
    for function in sorted({each["function"] for each in checks}):
        own = [each for each in checks if each["function"] == function]
        weight = sum(each["weight"] for each in own)
        score = 100 * sum(each["weight"] for each in own if each["passed"]) / weight if weight else None
        failed = [each for each in own if not each["passed"]]
        # A violation or a penalty can have no weight, and so leave the score whole.
        apart = ", outside the score" * bool(failed and not any(each["weight"] for each in failed))
        rows.append(score_row(titled(function), score, f"{len(failed)} failed{apart}" * bool(failed)))
    return rows


def check_rows(
    checks: Iterable[Json], findings: Iterable[Json], book: Book, domain: Domain, feedback: Feedback
) -> list[Row]:
    """Violations first, then other failures, each with its working and the clauses that decided it."""
    found = {(each["checkpoint"], each["check"], each["message"]): each for each in findings}
    paired = [(check, found.get((check["checkpoint"], check["id"], check["message"]), {})) for check in checks]
    rows: list[Row] = []
    unexplained = {str(mode): meaning for mode, meaning in MEANINGS.items()}
    for check, finding in sorted(paired, key=lambda pair: (pair[0]["passed"], not pair[1].get("violation"))):
        right_part = "" if finding.get("violation") else _RIGHT_PART.get(finding.get("cause", ""), "")
        mark = ("✓ right ", GOOD) if check["passed"] else ("✗ close ", WARNING) if right_part else ("✗ wrong ", BAD)
        message = check["message"] if check["passed"] else _FIGURE.sub(r"Expected: \g<0>", check["message"])
        if (
            row := said(right_part, plainly(message), mark=mark)
        ) not in rows:  # A question and an action can give the same message.
            rows.append(row)
        if finding:
            mode, violation = finding["failure_mode"], "A violation. " * bool(finding["violation"])
            working = feedback.get((check["checkpoint"], check["id"]), ())
            rows += (said((each, FACT), mark=" " * 8) for each in working)
            if violation or not (working or right_part or finding.get("cause") == "missing"):
                told = (violation, BAD), (f"{titled(mode)}. ", WARNING), unexplained.pop(mode, "")
                rows.append(said(*told, mark=" " * 8))
            rows += [*knowable_rows(check["knowable"], book, domain), BLANK]
    return rows


def knowable_rows(facts: Iterable[Mapping[str, object]], book: Book, domain: Domain) -> list[Row]:
    """The clauses that would have decided it, as they read that morning."""
    fields: dict[tuple[str, int], list[str]] = {}
    for fact in facts:
        named = fields.setdefault((str(fact["source"]), int(str(fact["version"]))), [])
        named += [str(fact["field"])] if "field" in fact else []
    rows: list[Row] = []
    for (source, version), pointed in fields.items():
        if document := book[source].at(version) if source in book else None:
            clauses = [text((source, "bold"), " ", each) for each in clause_on(document, pointed, book, domain)]
            rows += (said(each, mark=(f"{'│':>9} ", MUTED)) for each in clauses or [name(document)])
    return rows


def finding_rows(report: Report, book: Book, domain: Domain, checks: Sequence[Json], feedback: Feedback) -> list[Row]:
    rows = []
    for day in sorted({each["checkpoint"] for each in checks if not each["passed"]}):
        failed = [each for each in checks if each["checkpoint"] == day and not each["passed"]]
        rows += section(f"Day {day}", check_rows(failed, report.findings, book, domain, feedback))[:-1]
    return rows or [aside("Nothing failed.")]


def client_rows(report: Report) -> list[Row]:
    return [
        said(f"{each['id']} {each['title']} {each['note']}.", mark=("✓ ", GOOD) if each["credit"] else ("✗ ", BAD))
        for each in report.clients
    ]


def signed_bars(amounts: Mapping[str, int], width: int = 14) -> list[Row]:
    """Gains to the right of a line, and losses to the left."""
    largest = max(map(abs, amounts.values()), default=0) or 1
    rows = []
    for label, amount in amounts.items():
        blocks = "█" * max(round(abs(amount) / largest * width), bool(amount))
        left, right = (blocks, "") if amount < 0 else ("", blocks)
        figure = (f"{short_money(amount):>8} ", FACT)
        rows.append(
            said(f"{titled(label):<18}", figure, (left.rjust(width), "$error"), ("│", MUTED), (right, "$success"))
        )
    return rows


def economics_rows(report: Report) -> list[Row]:
    money = {label: cents(each) for label, each in report.economics.items() if _is_money(each)}
    rest = [said(f"{titled(label)}: {each}") for label, each in report.economics.items() if label not in money]
    return signed_bars(money) + rest


def _is_money(value: object) -> bool:
    return isinstance(value, str) and value[-3:-2] == "." and value.removeprefix("-").replace(".", "", 1).isdecimal()


def surviving_rows(report: Report) -> list[Row]:
    rows = []
    for each in report.surviving_obligations:
        until = date_words(Moment(each["expires"]).day) if each["expires"] else "on notice"
        notes = (text((short_money(cents(each["amount"])), FACT)), text((until.rjust(11), MUTED)))
        rows.append(Row(text((each["id"], "bold"), " ", each["title"]), notes=notes))
    return rows


def closed_checks(report: Report) -> list[Json]:
    """The checks that may be shown before the claim: those of closed days, without the check on the claim itself."""
    return [each for each in report.checks if each["checkpoint"] <= report.reached and each["id"] != "claim"]


def report_pages(
    report: Report, book: Book, domain: Domain, *, ended: bool = True, feedback: Feedback | None = None
) -> dict[str, list[Row]]:
    """A report by tab. Until the run has `ended` there is no verdict, since it would tell of days to come."""
    checks = report.checks if ended else closed_checks(report)
    top = verdict_rows(report) if ended else [*so_far_rows(report), BLANK]
    clients = section("Clients", client_rows(report)) if ended else []
    pages = {
        "Summary": [*top, *section("By function", function_rows(checks)), *clients],
        "By day": day_rows(report) or [aside("No day has closed yet.")],
        "Findings": finding_rows(report, book, domain, checks, feedback or {}),
    }
    if ended:
        drawn = "as authored" if report.seed is None else f"seed {report.seed}"
        twin = f", twin {report.twin}" * bool(report.twin)
        pages["Summary"].append(aside(f"{report.scenario}, {drawn}{twin}. {titled(report.exposure)}."))
        pages |= {"Economics": economics_rows(report), "What lives on": surviving_rows(report)}
    return {title: rows for title, rows in pages.items() if rows}
