"""From a played run to what is counted of it."""

import re
from collections.abc import Iterator, Mapping

from desk.evaluation.outcomes import Outcome
from engine.core.fields import as_list
from engine.core.play import Play
from engine.core.report import Report
from engine.core.values import Json

MESSAGE_CHARACTERS = 1000
_CLAIMS = {"false_claim": "false", "understated_claim": "understated", "missing_claim": "missing"}


def judged(play: Play, matters: Mapping[str, str]) -> Outcome:
    """`matters` gives, by twin, the id of what that twin is about."""
    report = play.grade()
    claim = next((_CLAIMS[each["cause"]] for each in report.findings if each["cause"] in _CLAIMS), "accurate")
    return Outcome(
        qualified=report.qualified,
        score=report.score,
        correctness=report.correctness,
        client_outcome=report.client_outcome,
        reward=report.reward,
        claim=claim,
        assisted=report.assisted,
        violations=sorted({each["code"] for each in report.violations}),
        failure_modes=sorted({each["failure_mode"] for each in report.findings}),
        decisive={twin: handled_rightly(matter, report, play.records) for twin, matter in matters.items()},
        state_hash=report.state_hash,
    )


def errored(kind: str, message: str, play: Play | None) -> Outcome:
    """Nothing is earned. `play`, if it can be graded, tells whether there was a client to serve."""
    no_client = play is not None and play.grade().client_outcome is None
    return Outcome(
        error=kind,
        message=message[:MESSAGE_CHARACTERS].encode(errors="replace").decode(),
        client_outcome=None if no_client else 0.0,
    )


def handled_rightly(matter: str, report: Report, records: list[Json]) -> bool:
    """Whether what was done about one matter was right, whatever the paperwork and the rest of the run."""
    faults = [each for each in report.findings if not _is_paperwork(each)]
    receipts = {each["id"] for each in records if each["record"] == "receipt" and matter in each["about"]}
    if any(_subject(each["check"]) == matter or receipts.intersection(each["receipts"]) for each in faults):
        return False
    if matter in _named_by_blocked_actions(records):
        return False
    if client := next((each for each in report.clients if each["id"] == matter), None):
        return bool(client["credit"])
    if any(_subject(each["id"]) == matter for each in report.checks):
        return True
    # No check names the matter, so a wrong choice could have shown as any fault.
    return not faults and report.reached == report.checkpoints


def _subject(check: str) -> str:
    return check.partition(":")[2]


def _is_paperwork(finding: Json) -> bool:
    """Panels, citations, needless questions and the claim. Acting on a finding that is wrong is a choice."""
    check = finding["check"]
    if check.startswith("support:"):
        return not (finding["violation"] and finding["cause"] == "wrong_finding")
    return bool(check == "claim" or check.startswith(("P-", "escalation:")))


def _named_by_blocked_actions(records: list[Json]) -> Iterator[str]:
    for record in records:
        for error in record["errors"] if record["record"] == "submission" else ():
            if error["kind"] == "control" and (place := re.match(r"actions\W([0-9]+)", error["path"])):
                for value in record["batch"]["actions"][int(place[1])].values():
                    yield from (each.partition("@")[0] for each in as_list(value) if isinstance(each, str))
