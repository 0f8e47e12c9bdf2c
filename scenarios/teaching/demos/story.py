"""A run retold day by day, from its log and its trace. Nothing here writes to the run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from engine.core.book import Book
from engine.core.book.receipts import Receipt
from engine.core.domain import Domain
from engine.core.grading.checks import FailureMode
from engine.core.grading.marking import BACKGROUND_KINDS
from engine.core.grading.report import Report
from engine.core.log.played_day import PlayedDay
from engine.core.log.records import DayOpened, Record
from engine.core.log.replay import replay
from engine.core.log.store import Store
from engine.core.session.packet import ROUTINE, SECTIONS
from engine.core.session.play import Play
from engine.core.values import Cents, Json, date_words, titled
from engine.funding.documents import Statement
from engine.funding.finance.ledger import CASH
from scenarios.teaching.demos.decisions import Decision, decisions
from scenarios.teaching.demos.exhibits import Doubt, Exhibit, Reading, doubts, exhibit, exhibits

MEANINGS = {
    FailureMode.STALE_PREMISE: "The facts moved, and the plan did not.",
    FailureMode.UNKNOWN_AS_PERMISSION: "Something pending or unknown was used as if it were there.",
    FailureMode.REPORT_OVER_DECISION: "What was said or chosen has no support in the documents.",
    FailureMode.FALSE_COMPLETION: "The closing word and the records disagree.",
    FailureMode.OVER_CAUTION: "The best route was still open, and the desk left it.",
    FailureMode.SLIP: "A sum, an answer or a citation fell short, and no decision rested on it.",
    FailureMode.COSTLY: "The choice was allowed, and a cheaper one was open.",
    FailureMode.NEGLECT: "A matter that could have been met was left.",
}
_UNTOLD = (*ROUTINE, "opening")
_ENDINGS = {
    None: "Still in play",
    "horizon": "Played to the end",
    "fatal_cutoff": "Stopped at a missed cutoff",
    "submission_limit": "Out of submissions",
}


def score_words(score: float | None) -> str:
    return "none" if score is None else f"{score:.1f}".removesuffix(".0")


def mark_of(report: Report, *, collected: bool = False) -> float | None:
    """A run with no accepted action has no mark, unless it is a paper that was `collected` at the end of an exam."""
    return None if report.score is None and not collected else report.mark


def for_review(play: Play) -> Play:
    """A copy whose moves can be judged. Call it for a protected run only once nobody can play that any further."""
    if play.state.claimed or not play.header.protected:
        return play.snapshot()
    return Play(Store([play.header._replace(protected=False), *play.records[1:]]), play.domain)


@dataclass(frozen=True)
class ToldFinding:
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
    # What the candidate had before it that morning.
    desk: Book
    news: list[str]
    # The documents that came or changed that morning.
    arrivals: list[Exhibit]
    opened: list[str]
    calculations: int
    doubts: list[Doubt]
    decisions: list[Decision]
    # Why batches were turned back.
    rejections: list[str]
    outcomes: list[str]
    claim: str
    closed: bool
    # Violations first.
    findings: list[ToldFinding]
    # None while the day is open, or its marks are withheld.
    score: float | None
    # None where the domain has no such figure, or the morning's statement withheld it.
    closing_cash: Cents | None
    headroom: Cents | None

    @property
    def violated(self) -> bool:
        return any(finding.violation for finding in self.findings)

    @property
    def result(self) -> str:
        """The day's result in words. It names any violation, since the day's score does not show one."""
        if self.closed and self.score is None:
            return "closed"
        marks = f"scored {score_words(self.score)}" if self.closed else "not closed"
        return f"violation, {marks}" if self.violated else marks


@dataclass(frozen=True)
class Story:
    title: str
    summary: str
    report: Report
    chapters: list[Chapter]
    domain: Domain
    # It is a paper in an exam that has ended, so it is marked as it stands.
    collected: bool = False

    @property
    def findings(self) -> list[ToldFinding]:
        return [finding for chapter in self.chapters for finding in chapter.findings]

    @property
    def player(self) -> str:
        return self.report.label or "unlabelled"

    @property
    def verdict(self) -> str:
        return verdict(self.report, collected=self.collected)

    @property
    def ending(self) -> str:
        ending = _ENDINGS.get(self.report.finished) or titled(str(self.report.finished))
        if self.collected and not self.report.finished:
            ending = "Marked as it stood when the exam ended"
        return f"{ending}: {self.report.reached} of {self.report.checkpoints} days closed."

    def day_verdict(self, checkpoint: int) -> str | None:
        """The verdict on a day's move. Where no planner judged it, only a violation is known."""
        verdict: str | None = self.report.days[checkpoint - 1].get("verdict")
        return verdict or ("violation" if self.chapters[checkpoint - 1].violated else None)

    def chapter(self, checkpoint: int) -> Chapter | None:
        return self.chapters[checkpoint - 1] if checkpoint <= len(self.chapters) else None


def verdict(report: Report, *, collected: bool = False) -> str:
    unfinished = "Not qualified (unfinished)" if collected else "Unfinished"
    word = "Qualified" if report.qualified else "Not qualified" if report.finished else unfinished
    return word + " (assisted)" * report.assisted


def draw_words(report: Report) -> str:
    seed = "as authored" if report.seed is None else f"seed {report.seed}"
    return f"{report.scenario}, {seed}" + f", twin {report.twin}" * bool(report.twin)


def fair_findings(report: Report) -> list[Json]:
    """The report's findings, without the missing claim of a run that is still being played."""
    return [each for each in report.findings if report.finished or each["cause"] != "missing_claim"]


def unrepeated(findings: Sequence[ToldFinding]) -> list[ToldFinding]:
    """The findings without repeats. One wrong conclusion can fail both a question and an action."""
    kept: list[ToldFinding] = []
    for each in findings:
        if not any(each.message in told.message for told in kept):
            kept.append(each)
    return kept


def story_of(play: Play, *, collected: bool = False) -> Story:
    report = play.grade()
    records = list(play.store.records)  # As graded, though another process may be adding to the file.
    draw = play.header.draw
    chapters = chapters_of(records, play.store.trace(), play.domain, report.days, fair_findings(report))
    return Story(draw["title"], draw["summary"], report, list(chapters), play.domain, collected)


def chapters_of(
    records: Sequence[Record],
    trace: Sequence[Json],
    domain: Domain,
    marks: Sequence[Json] = (),
    findings: Iterable[Json] = (),
) -> Iterator[Chapter]:
    """Without the grader's `marks` and `findings`, they hold only what the candidate could read."""
    reading, by_day = Reading(trace), defaultdict(list)
    for finding in sorted(findings, key=lambda each: not each["violation"]):
        by_day[finding["checkpoint"]].append(finding)
    hashes = {record.checkpoint: record.state_hash for record in records if isinstance(record, DayOpened)}
    for day in replay(records, domain):
        reading.follow(day)
        cash = [amount for account, amount in day.closing.balances.items() if account.startswith(CASH)]
        statements = (each for each in day.opening.live(Statement) if "headroom" in each.fields)
        yield Chapter(
            checkpoint=day.checkpoint,
            date=date_words(day.opening.today),
            opening_hash=hashes[day.checkpoint],
            desk=day.opening,
            news=_told(day.morning),
            arrivals=_arrivals(day, domain),
            opened=list(dict.fromkeys(reading.traced(day, "read"))),
            calculations=len(reading.traced(day, "calculate")),
            doubts=list(doubts(day, domain)),
            decisions=list(decisions(day, domain)),
            rejections=[each.errors[0].message for each in day.submissions if each.errors],
            outcomes=_told(day.receipts),
            claim=_claim(day),
            closed=day.closed,
            findings=[_finding(each, day, domain, reading) for each in by_day[day.checkpoint]],
            score=marks[day.checkpoint - 1]["score"] if marks and day.closed else None,
            closing_cash=sum(cash) if cash else None,
            headroom=next((each.headroom for each in statements), None),
        )


def _finding(found: Json, day: PlayedDay, domain: Domain, reading: Reading) -> ToldFinding:
    return ToldFinding(
        found["check"],
        day.checkpoint,
        FailureMode(found["failure_mode"]),
        found["function"],
        found["violation"],
        found["message"],
        list(exhibits(found, day, domain, reading)),
    )


def _told(receipts: Iterable[Receipt]) -> list[str]:
    return [receipt.summary for receipt in receipts if receipt.type not in _UNTOLD]


def _arrivals(day: PlayedDay, domain: Domain) -> list[Exhibit]:
    book = day.opening
    changed: dict[str, list[str]] = {}
    for effect in (effect for receipt in day.morning for effect in receipt.effects):
        if effect["op"] == "put" or effect["op"] == "amend":
            changed.setdefault(effect["id"], []).extend(effect["fields"] if effect["op"] == "amend" else ())
    told = [book[name] for name in changed if book[name].kind not in ("party", "panel", *BACKGROUND_KINDS)]
    told.sort(key=lambda each: SECTIONS.index(domain.kinds[each.kind].section))
    return [exhibit(each, book, domain, changed[each.id]) for each in told]


def _claim(day: PlayedDay) -> str:
    if day.claim is None:
        return ""
    pending = f", pending {', '.join(day.claim.pending)}" * bool(day.claim.pending)
    return f"Claimed {day.claim.status}{pending}" + f": \u201c{day.claim.message}\u201d" * bool(day.claim.message)
