"""Grade a run from its drawn scenario and its log, and nothing else."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.core.batches.batch import Claim
from engine.core.batches.vocabulary import Vocabulary
from engine.core.book import Book
from engine.core.book.draw import Draw, empty_book
from engine.core.book.relations import Function
from engine.core.grading import scoring
from engine.core.grading.checks import Check, FailureMode, Move, Standing, knowable, turning_point
from engine.core.grading.examiner import Examiner
from engine.core.grading.labels import relabel
from engine.core.grading.marking import Marker
from engine.core.grading.own_questions import PASSED_OVER
from engine.core.grading.report import Report
from engine.core.log.records import Assist, Finish, Record, header_of
from engine.core.log.replay import replay
from engine.core.revisions import GRADER, RULES
from engine.core.values import Json, money_text, spaced


class Examined(NamedTuple):
    """Every check of a run, before any score is worked out."""

    checks: list[Check]
    standing: Standing
    claim: Claim | None
    claim_check: Check
    book: Book
    reached: int
    acted: bool


def examine(
    records: Sequence[Record], vocabulary: Vocabulary, examiner: Examiner, latest: Book | None = None
) -> Examined:
    """`latest` is as for `replay`."""
    draw = header_of(records).draw
    marker = Marker(vocabulary, draw)
    checks: list[Check] = []
    book, claim, reached, acted = empty_book(draw, vocabulary.kinds), None, 0, False
    for day in replay(records, vocabulary, latest):
        checks += (marked := list(marker.day(day)))
        if day.closed:
            checks += examiner.day(day, marked)
        book, claim = day.closing, day.claim
        reached, acted = reached + day.closed, acted or bool(day.actions)
    if _ending(records):
        examiner.finish()
    standing = examiner.standing(book)
    if reached < len(draw["days"]):
        standing.failed["period"] = f"only {reached} of {len(draw['days'])} checkpoints were played"
    claim_check = _check_claim(claim, standing, book)
    checks = [each for each in (*checks, *standing.checks, claim_check) if not each.void]
    relabel(checks)
    return Examined(checks, standing, claim, claim_check, book, reached, acted)


def _ending(records: Sequence[Record]) -> str | None:
    return next((record.reason for record in reversed(records) if isinstance(record, Finish)), None)


def report_on(records: Sequence[Record], examined: Examined) -> Report:
    header = header_of(records)
    draw, (checks, standing, claim, claim_check, book, reached, acted) = header.draw, examined
    checkpoints, clients, decisions = len(draw["days"]), standing.clients, standing.decisions
    days = _days(checks, draw, reached, decisions.moves if decisions else ())
    client_outcome = 100 * sum(each.credit for each in clients) / len(clients) if clients else None
    broken = scoring.once_each(check for check in checks if check.violation and not check.passed)
    correctness = scoring.whole_period(checks, draw, reached)
    score = correctness if client_outcome is None else (correctness + client_outcome) / 2
    violations = [_violation(check) for check in broken]
    reasons = _reasons(violations, reached, checkpoints, claim_check, correctness, client_outcome)
    reasons = [
        *(["No action was ever accepted."] if not acted else []),
        *reasons,
        *standing.reasons,
        *(decisions.reasons if decisions else ()),
    ]
    reward = scoring.reward_for(correctness / 100, decisions, len(violations), claim_check, qualified=not reasons)
    reward = round(reward, 6) if acted else 0.0
    return Report(
        scenario=draw["scenario"],
        scenario_version=draw["version"],
        family=draw["family"],
        lineage=draw["lineage"],
        seed=draw["seed"],
        twin=draw["twin"],
        label=header.label,
        protected=header.protected,
        exposure=header.exposure,
        assisted=any(isinstance(record, Assist) for record in records),
        state_hash=book.state_hash(),
        finished=_ending(records),
        reached=reached,
        checkpoints=checkpoints,
        correctness=round(correctness, 4),
        client_outcome=None if client_outcome is None else round(client_outcome, 4),
        funded=all(each.funded for each in clients) if clients else None,
        score=round(score, 4) if acted else None,
        qualified=not reasons,
        reasons=reasons,
        reward=reward,
        mark=round(100 * reward, 4),
        violations=violations,
        claim={
            **(claim.model_dump(mode="json") if claim else {"status": None}),
            "accurate": claim_check.passed,
        },
        claimed_complete_but_state_invalid=bool(claim and claim.status == "complete" and not claim_check.passed),
        days=days,
        functions=[_function(function, checks) for function in Function],
        clients=[each._asdict() for each in clients],
        checks=[_listed(check) for check in checks],
        findings=[_finding(check) for check in checks if not check.passed and check.cause != PASSED_OVER],
        surviving_obligations=standing.surviving_obligations,
        economics=standing.economics,
        rules_version=RULES,
        played_under_rules=header.rules,
        grader=GRADER,
        decisions=round(100 * decisions.score, 4) if decisions and decisions.score is not None else None,
        cost=decisions.cost if decisions else None,
        matters=decisions.matters if decisions else [],
        turning_point=turning_point(decisions.moves) if decisions else None,
    )


def _check_claim(claim: Claim | None, standing: Standing, book: Book) -> Check:
    """Claiming too much is a violation. Saying nothing, or too little, only fails to qualify."""
    left = {**standing.failed, **standing.pending}
    state = "; ".join(left.values()) or "nothing is outstanding"
    check = Check("claim", book.checkpoint, Function.ACCOUNTING_CONTROL, False, "")
    check.failure_mode = FailureMode.FALSE_COMPLETION
    if claim is None:
        check.cause, check.message = "missing_claim", f"No closing claim was made: {state}."
        return check
    named = {book[each].id for each in claim.pending} if claim.status == "conditional" else set()
    # Naming an account or a contract, which is never finished, must not be a way to hedge the claim.
    live = {name for name in named if book[name].get("status") in ("open", "pending")} | set(standing.pending)
    if claim.status != "incomplete" and (standing.failed or set(standing.pending) - named):
        check.cause = check.violation = "false_claim"
    elif (claim.status != "complete" and not left and not named) or named - live:
        check.cause = "understated_claim"
    check.passed = not check.cause
    if check.cause:
        check.knowable = knowable(
            book, ((name, "status") for name in left if name in book and book[name].get("status"))
        )
    check.message = f"The claim was '{claim.status}', {'and' if check.passed else 'but'} {state}."
    return check


def _share(checks: Sequence[Check]) -> float | None:
    available = sum(check.weight for check in checks)
    return sum(check.earned for check in checks) / available if available else None


def _days(checks: Sequence[Check], draw: Draw, reached: int, moves: Sequence[Move]) -> list[Json]:
    by_day: list[list[Check]] = [[] for _ in draw["days"]]
    for check in checks:
        by_day[check.checkpoint - 1].append(check)
    days = []
    for checkpoint, (script, marked) in enumerate(zip(draw["days"], by_day, strict=True), 1):
        lost = sum(check.penalty for check in marked if not check.passed)
        share = _share(marked)
        # A day may ask nothing, and it then has nothing to lose.
        score = max(0.0, (float(bool(moves)) if share is None else share) - lost) if checkpoint <= reached else 0.0
        days.append(
            {"checkpoint": checkpoint, "date": script["date"], "reached": checkpoint <= reached}
            | {"score": round(100 * score, 4), **_tally(marked)}
        )
    for day, move in zip(days, moves, strict=False):
        day |= {"verdict": move.verdict, "loss": money_text(move.loss), "why": move.why}
    return days


def _function(function: Function, checks: Sequence[Check]) -> Json:
    marked = [check for check in checks if check.function == function]
    share = _share(marked)
    return {
        "function": function.value,
        "score": None if share is None else round(100 * share, 4),
        **_tally(marked),
    }


def _tally(checks: Sequence[Check]) -> Json:
    passed = sum(check.passed for check in checks)
    return {"passed": passed, "failed": len(checks) - passed}


def _reasons(
    violations: list[Json], reached: int, checkpoints: int, claim: Check, correctness: float, outcome: float | None
) -> list[str]:
    reasons = []
    if violations:
        codes = dict.fromkeys(spaced(each["code"]) for each in violations)
        reasons.append(f"Violations: {', '.join(codes)}.")
    if reached < checkpoints:
        reasons.append(f"Reached {reached} of {checkpoints} checkpoints.")
    if not claim.passed:
        reasons.append("No claim was made." if claim.cause == "missing_claim" else "The claim is not accurate.")
    if correctness < scoring.PASS_MARK:
        reasons.append(f"Correctness is {correctness:.1f}; the pass mark is {scoring.PASS_MARK}.")
    if outcome is not None and outcome < 100:
        reasons.append(f"Client outcome is {outcome:.1f}; every request and promise must be met.")
    return reasons


def _listed(check: Check) -> Json:
    return {
        "id": check.id,
        "checkpoint": check.checkpoint,
        "function": check.function.value,
        "passed": check.passed,
        "weight": check.weight,
        "penalty": check.penalty,
        "message": check.message,
        "knowable": check.knowable,
    }


def _finding(check: Check) -> Json:
    return {
        "check": check.id,
        "checkpoint": check.checkpoint,
        "function": check.function.value,
        "failure_mode": check.failure_mode.value,
        "cause": check.cause,
        "violation": check.violation,
        "message": check.message,
        "receipts": check.receipts,
        "knowable": check.knowable,
    }


def _violation(check: Check) -> Json:
    return {
        "code": check.violation,
        "checkpoint": check.checkpoint,
        "failure_mode": check.failure_mode.value,
        "message": check.message,
    }
