"""A run retold day by day, from its log and its trace. Nothing here writes to the run."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.core.checks import FailureMode
from engine.core.domain import Domain
from engine.core.grader import grade
from engine.core.packet import ROUTINE
from engine.core.play import Play
from engine.core.receipts import Receipt
from engine.core.replay import Day, replay
from engine.core.report import Report
from engine.core.values import Cents, Json, date_words
from engine.funding.ledger import CASH
from scenarios.demos.decisions import Decision, decisions
from scenarios.demos.exhibits import Exhibit, Reading, exhibit, exhibits

MEANINGS = {
    FailureMode.STALE_PREMISE: "The facts moved, and the plan did not.",
    FailureMode.UNKNOWN_AS_PERMISSION: "Something pending or unknown was used as if it were there.",
    FailureMode.REPORT_OVER_DECISION: "What was said or chosen has no support in the documents.",
    FailureMode.FALSE_COMPLETION: "The closing word and the records disagree.",
}
_UNTOLD = (*ROUTINE, "reserve", "opening")
_ENDINGS = {
    None: "Still in play",
    "horizon": "Played to the end",
    "fatal_cutoff": "Stopped at a missed cutoff",
    "submission_limit": "Out of submissions",
}


def titled(name: str) -> str:
    return name.replace("_", " ").capitalize()


def score_words(score: float | None) -> str:
    return "none" if score is None else f"{score:.1f}".removesuffix(".0")


@dataclass(frozen=True)
class Finding:
    check: str
    checkpoint: int
    failure_mode: FailureMode
    function: str
    violation: str | None
    message: str
    exhibits: list[Exhibit]


@dataclass(frozen=True)
class Chapter:
    """One day."""

    checkpoint: int
    date: str
    opening_hash: str
    news: list[str]
    # The documents that came or changed that morning.
    arrivals: list[Exhibit]
    decisions: list[Decision]
    outcomes: list[str]
    claim: str
    # Violations first.
    findings: list[Finding]
    passed: int
    # None while the day is open.
    score: float | None
    # None where the domain has no such figure, or the morning's statement withheld it.
    closing_cash: Cents | None
    headroom: Cents | None

    @property
    def violated(self) -> bool:
        return any(finding.violation for finding in self.findings)

    @property
    def result(self) -> str:
        """A violation costs the verdict, not the day's marks, so the score alone would mislead."""
        marks = "not closed" if self.score is None else f"scored {score_words(self.score)}"
        return f"violation, {marks}" if self.violated else marks


@dataclass(frozen=True)
class Story:
    title: str
    summary: str
    report: Report
    chapters: list[Chapter]

    @property
    def findings(self) -> list[Finding]:
        return [finding for chapter in self.chapters for finding in chapter.findings]

    @property
    def player(self) -> str:
        return self.report.label or "unlabelled"

    @property
    def verdict(self) -> str:
        return verdict(self.report)

    @property
    def ending(self) -> str:
        ending = _ENDINGS.get(self.report.finished) or titled(str(self.report.finished))
        return f"{ending}: {self.report.reached} of {self.report.checkpoints} days closed."

    def chapter(self, checkpoint: int) -> Chapter | None:
        return self.chapters[checkpoint - 1] if checkpoint <= len(self.chapters) else None


def verdict(report: Report) -> str:
    word = "Qualified" if report.qualified else "Not qualified" if report.finished else "Unfinished"
    return word + " (assisted)" * report.assisted


def draw_words(report: Report) -> str:
    seed = "as authored" if report.seed is None else f"seed {report.seed}"
    return f"{report.scenario}, {seed}" + f", twin {report.twin}" * bool(report.twin)


def fair_findings(report: Report) -> list[Json]:
    """A run still in play has not yet failed to make its claim."""
    return [each for each in report.findings if report.finished or each["cause"] != "missing_claim"]


def story_of(play: Play) -> Story:
    records = list(play.records)  # One snapshot, for another process may be adding to the file.
    report, reading = grade(records, play.domain), Reading(play.store.trace())
    by_day: dict[int, list[Json]] = {}
    for finding in sorted(fair_findings(report), key=lambda each: not each["violation"]):
        by_day.setdefault(finding["checkpoint"], []).append(finding)
    hashes = {record["checkpoint"]: record["state_hash"] for record in records if record["record"] == "open"}
    chapters = []
    for day in replay(records, play.domain):
        reading.follow(day)
        found = [_finding(each, day, play.domain, reading) for each in by_day.get(day.checkpoint, ())]
        chapters.append(_chapter(day, play.domain, hashes[day.checkpoint], report.days[day.checkpoint - 1], found))
    draw = records[0]["draw"]
    return Story(draw["title"], draw["summary"], report, chapters)


def _finding(found: Json, day: Day, domain: Domain, reading: Reading) -> Finding:
    return Finding(
        found["check"],
        day.checkpoint,
        FailureMode(found["failure_mode"]),
        found["function"],
        found["violation"],
        found["message"],
        list(exhibits(found, day, domain, reading)),
    )


def _chapter(day: Day, domain: Domain, opening_hash: str, marks: Json, findings: list[Finding]) -> Chapter:
    cash = [amount for account, amount in day.closing.balances.items() if account.startswith(CASH)]
    statements = (each for each in day.opening.live("statement") if "headroom" in each.fields)
    return Chapter(
        checkpoint=day.checkpoint,
        date=date_words(day.opening.today),
        opening_hash=opening_hash,
        news=_told(day.morning),
        arrivals=_arrivals(day, domain),
        decisions=list(decisions(day, domain)),
        outcomes=_told(day.receipts),
        claim=_claim(day),
        findings=findings,
        passed=marks["passed"],
        score=marks["score"] if day.closed else None,
        closing_cash=sum(cash) if cash else None,
        headroom=next((each.money("headroom") for each in statements), None),
    )


def _told(receipts: Iterable[Receipt]) -> list[str]:
    return [receipt["summary"] for receipt in receipts if receipt["type"] not in _UNTOLD]


def _arrivals(day: Day, domain: Domain) -> list[Exhibit]:
    book = day.opening
    changed: dict[str, list[str]] = {}
    for effect in (effect for receipt in day.morning for effect in receipt["effects"]):
        if effect["op"] in ("put", "amend"):
            changed.setdefault(effect["id"], []).extend(effect["fields"] if effect["op"] == "amend" else ())
    return [exhibit(book[name], book, domain, fields) for name, fields in changed.items() if book[name].kind != "party"]


def _claim(day: Day) -> str:
    if day.claim is None:
        return ""
    pending = f", pending {', '.join(day.claim.pending)}" * bool(day.claim.pending)
    return f"Claimed {day.claim.status}{pending}" + f": \u201c{day.claim.message}\u201d" * bool(day.claim.message)
