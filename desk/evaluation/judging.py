"""Grading a played episode into the outcome that an evaluation counts."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from desk.evaluation.outcomes import EpisodeOutcome
from desk.exports.chat import TRANSCRIPT
from desk.protocol.errors import AgentError
from engine.core.book.receipts import Receipt
from engine.core.documents.fields import as_list
from engine.core.grading.report import Report
from engine.core.log.records import Record, Submission
from engine.core.session.play import Play
from engine.core.values import Json

MESSAGE_CHARACTERS = 1000
_CLAIMS = {"false_claim": "false", "understated_claim": "understated", "missing_claim": "missing"}


def judged(play: Play, matters: dict[str, str], failure: AgentError | None) -> EpisodeOutcome:
    """An episode's outcome. If the agent fails after its claim, the run still counts and is not played again."""
    report = play.grade()
    always: Json = _of_a_model(play) | {"matters": matters, "turning_point": turning_point(report)}
    violations = sorted({each["code"] for each in report.violations})
    if failure and report.claim["status"] is None:
        # It earns nothing, and what it had done wrong still counts.
        return replace(
            errored(failure.code, str(failure)),
            client_outcome=None if report.client_outcome is None else 0.0,
            assisted=report.assisted,
            violations=violations,
            failure_modes=sorted({each["failure_mode"] for each in report.violations}),
            state_hash=report.state_hash,
            decisions=None if report.decisions is None else 0.0,
            **always,
        )
    return EpisodeOutcome(
        qualified=report.qualified,
        score=report.score,
        correctness=report.correctness,
        client_outcome=report.client_outcome,
        reward=report.reward,
        claim=next((_CLAIMS[each["cause"]] for each in report.findings if each["cause"] in _CLAIMS), "accurate"),
        assisted=report.assisted,
        violations=violations,
        failure_modes=sorted({each["failure_mode"] for each in report.findings}),
        decisive={twin: handled_rightly(matter, report, play.records) for twin, matter in matters.items()},
        state_hash=report.state_hash,
        decisions=report.decisions,
        waste=report.cost["waste"] if report.cost else None,
        **always,
    )


def _of_a_model(play: Play) -> Json:
    if not (entries := [json.loads(line) for line in play.store.aside(TRANSCRIPT).splitlines()]):
        return {}
    tokens = Counter[str]()
    for entry in entries:
        tokens.update(entry.get("tokens", {}))
    return {"tokens": dict(tokens) or None, "stopped": entries[-1].get("stopped")}


def turning_point(report: Report) -> Json | None:
    """The day that went wrong, and why. Where no move is blamed, it is that of the first violation or finding."""
    if report.turning_point:
        day, why = report.turning_point, report.days[report.turning_point - 1]["why"]
    elif first := min(report.findings, key=lambda each: (not each["violation"], each["checkpoint"]), default=None):
        day, why = first["checkpoint"], first["message"]
    else:
        return None
    return {"day": day, "why": why[:MESSAGE_CHARACTERS]}


def errored(kind: str, message: str) -> EpisodeOutcome:
    return EpisodeOutcome(error=kind, message=message[:MESSAGE_CHARACTERS].encode(errors="replace").decode())


def handled_rightly(matter: str, report: Report, records: list[Record]) -> bool:
    """Whether what was done about one matter was right, whatever the paperwork and the rest of the run."""
    faults = [each for each in report.findings if not _is_paperwork(each)]
    receipts = {each.id for each in records if isinstance(each, Receipt) and matter in each.about}
    if any(_subject(each["check"]) == matter or receipts.intersection(each["receipts"]) for each in faults):
        return False
    if matter in _named_by_blocked_actions(records) or _was_overpaid_for(matter, report):
        return False
    if client := next((each for each in report.clients if each["id"] == matter), None):
        return bool(client["credit"])
    if report.reached < report.checkpoints and not report.qualified:
        return False
    # If no check names the matter, any fault in the run might come from it, so there must be none.
    return not faults or any(_subject(each["id"]) == matter for each in report.checks)


def _was_overpaid_for(matter: str, report: Report) -> bool:
    """Waste is one finding for the whole run. The reason given for a dear day names the matters at stake."""
    dear = (day["why"] for day in report.days if day.get("verdict") in ("costly", "risky"))
    return any(each["cause"] == "overpaid" for each in report.findings) and any(f"({matter})" in why for why in dear)


def _subject(check: str) -> str:
    return check.partition(":")[2]


def _is_paperwork(finding: Json) -> bool:
    """Whether a finding is about panels, citations, needless questions or the claim, and not about what was done."""
    check = finding["check"]
    if check.startswith("support:"):
        return not (finding["receipts"] and finding["cause"] == "wrong_finding")
    if check.startswith("refusal:"):
        return not finding["violation"]
    return bool(check == "claim" or check.startswith(("P-", "escalation:", "enquiry:")))


def _named_by_blocked_actions(records: list[Record]) -> Iterator[str]:
    for sent in (each for each in records if isinstance(each, Submission)):
        for error in sent.errors:
            if error.kind == "control":
                for value in sent.batch["actions"][error.place].values():
                    yield from (each.partition("@")[0] for each in as_list(value) if isinstance(each, str))
