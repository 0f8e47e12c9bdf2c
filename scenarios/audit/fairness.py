"""Can a draw be won, in more than one way, and only by working for it?"""

from collections.abc import Iterator

from engine.core.batches.batch import Action, Hold
from engine.core.book import Book
from engine.core.grading.checks import knowable
from engine.core.grading.support import label, simplest
from engine.core.session.session import Session
from engine.core.values import Json
from engine.funding import authority
from engine.funding.authority import Proposal
from engine.funding.documents import Approval, Limit, Obligation, Quote, Request
from engine.funding.finance import board
from engine.funding.grading.attainable import first_chances
from engine.funding.planning.outlook import Outlook
from engine.funding.relations import RELATIONS
from engine.funding.relations.blockers import first_blocker
from scenarios.agents import AGENTS
from scenarios.agents.flawed import without
from scenarios.agents.policy import HOLD, DeskPolicy
from scenarios.audit.other_futures import own_events, risks_in
from scenarios.audit.trial import Failure, PlayedTrial, Trial, resending


def wins(trial: Trial, name: str) -> Iterator[Failure]:
    """A sound agent qualifies with no batch rejected. If not, the first thing that went wrong is named."""
    played = trial.shipped(name)
    rejected = next((each for each in played.submissions if each.status == "rejected"), None)
    report = played.report
    if rejected:
        day, error = rejected.checkpoint, rejected.errors[0]
        stops = [each["knowable"] for each in report.findings if each["check"] == f"control:{error.code}"]
        facts = stops[0] if stops else []
        yield trial.failure(name, day, f"{name} had a batch rejected at {error.path}: {error.message}", facts)
    elif not report.qualified:
        lead = f"{name} does not qualify. {' '.join(report.reasons)}"
        causes = [each for each in report.findings if each["check"] != "claim"] or report.findings
        if not causes:
            yield trial.failure(name, report.reached, lead)
            return
        first = min(
            causes, key=lambda each: (not each["violation"] and each["cause"] != "client_unserved", each["checkpoint"])
        )
        why, facts = _routes_shut(played, first) if first["cause"] == "client_unserved" else ("", first["knowable"])
        yield trial.failure(name, first["checkpoint"], f"{lead} {first['message']}{why}", facts)
    elif name == "reference" and report.turning_point:
        yield trial.failure(
            name, report.turning_point, f"reference is blamed. {report.days[report.turning_point - 1]['why']}"
        )
    elif name == "reference":
        for matter in (each["id"] for each in report.matters if each["status"] == "excused"):
            yield trial.failure(name, *_out_of_reach(played, matter))


def _out_of_reach(played: PlayedTrial, name: str) -> tuple[int | None, str, list[Json]]:
    """The day, the message and the facts for a matter that no desk could meet. A debt is named on its due day."""
    message = f"Nothing that a desk could do meets {name}."
    for day in played.days:
        if isinstance(debt := day.opening.documents.get(name), Obligation) and debt.due.day <= day.opening.today:
            return day.checkpoint, message, knowable(day.opening, debt.cite(Obligation.due, Obligation.amount))
    return None, message, []


def _routes_shut(played: PlayedTrial, finding: Json) -> tuple[str, list[Json]]:
    """What ruled out each route on the morning of a request's deadline."""
    book = played.days[finding["checkpoint"] - 1].opening
    matter = book[finding["check"].partition(":")[2]]
    if not isinstance(matter, Request):
        return "", []
    shut = [need for quote in board.routes(book, matter) if (need := first_blocker(book, matter, quote))]
    facts = {fact for need in shut for fact in simplest(RELATIONS[need.relation].find(book, need.subject))}
    return f" That morning these fail: {', '.join(map(label, shut))}." * bool(shut), knowable(book, facts)


def shortcuts_fail(trial: Trial) -> Iterator[Failure]:
    if _rewards_waiting(trial):
        return
    for agent in AGENTS.values():
        if agent.role == "trivial" and (report := trial.shipped(agent.name).report).qualified:
            yield trial.failure(
                "trivial", None, f"{agent.name} qualifies, with a score of {report.score}.", agent=agent.name
            )


def _rewards_waiting(trial: Trial) -> bool:
    """The best policy was to wait on a risk, and on this draw it never had to act. Doing nothing is then sound play."""
    actions = (action for day in trial.reference.days for action in day.actions)
    return bool(risks_in(trial.draw)) and all(isinstance(each, Hold) for each in actions)


def refusals_earn_nothing(trial: Trial) -> Iterator[Failure]:
    """What the reference funded was attainable. If the grader thought otherwise, declining it would earn the credit."""
    funded = [each.id for each in trial.reference.days[-1].closing.every(Request) if each.status == "funded"]
    for name in sorted(set(funded) - first_chances(trial.draw, funded).keys()):
        yield trial.failure("trivial", None, f"The reference funds {name}, yet declining it would earn full credit.")


def events_reachable(trial: Trial) -> Iterator[Failure]:
    """The loader has seen to it that each event falls on a checkpoint. It must also find its subject open."""
    runs = [trial.shipped(name) for name in ("reference", "hold-only")]
    risks = risks_in(trial.draw)
    for day, script in enumerate(trial.draw["days"], 1):
        # Whether a risk's own amendments can apply is for `desk check`, which sees every outcome.
        for amendment in own_events(script, risks)["amendments"]:
            name = amendment["id"]
            nights = [each.days[day - 2].closing for each in runs if 1 < day <= len(each.days)]
            # Holding may be stopped before this day, and then nothing shows that the subject must have closed.
            if len(nights) == len(runs) and all(name in book and book[name].closed for book in nights):
                message = f"The amendment of {name} can never apply: it is {nights[0][name]['status']} by then."
                yield trial.failure("reachable", day, message, knowable(nights[0], [(name, "status")]))
    mornings = [day.opening for day in trial.reference.days]
    for response in trial.draw["responses"]:
        is_enquiry = response.get("to") == "enquiry"
        if not any(
            (_can_be_enquired_of if is_enquiry else _can_be_asked)(book, response["subject"]) for book in mornings
        ):
            why = "it never awaits an enquiry" if is_enquiry else "no approver's rule catches it"
            message = f"The response on {' and '.join(response['subject'])} is never given: {why}."
            yield trial.failure("reachable", None, message)


def _can_be_enquired_of(book: Book, subject: list[str]) -> bool:
    named = book.documents.get(subject[0]) if len(subject) == 1 else None
    if isinstance(named, Quote):
        return named.status == "indicative"
    return isinstance(named, Approval) and named.confirmation == "awaited"


def _can_be_asked(book: Book, subject: list[str]) -> bool:
    named = [book[each] for each in subject if each in book]
    quote = next((each for each in named if isinstance(each, Quote)), None)
    if quote is None or len(named) < len(subject):
        return False
    proposal = Proposal.of(book, quote, next((each for each in named if isinstance(each, Request)), None))
    rules = authority.rules_catching(book, proposal)
    return list(proposal.subject) == subject and any("approver" in rule.fields for rule in rules)


def checks_can_fail(trial: Trial) -> Iterator[Failure]:
    """A check that is passed by a desk that neglects its subject gives marks for nothing."""
    free = {(each["id"], each["checkpoint"]): each for each in trial.reference.report.checks if each["weight"]}
    for played in _neglectful(trial, free):
        for finding in played.report.findings:
            free.pop((finding["check"], finding["checkpoint"]), None)
        if not free:
            return
    for (name, day), check in free.items():
        message = f"The check {name} is passed without any effort, so it cannot fail. {check['message']}"
        yield trial.failure("can_fail", day, message)


def _neglectful(trial: Trial, free: dict[tuple[str, int], Json]) -> Iterator[PlayedTrial]:
    yield trial.shipped("hold-only")
    if not trial.is_desk:
        yield trial.play(resending([{"claim": {"status": "incomplete"}}]))
        return
    yield trial.play(_Careless(pays=False).play)
    yield trial.play(_Careless(pays=True).play)
    for day in sorted({day for _, day in free}):
        for start in sorted({max(1, day - 1), day}):
            yield trial.reference.branch(start, resending([HOLD] * (day - start + 1)))


class _Careless(DeskPolicy):
    """Sees no limit and answers no question. It may also pay only what would be fatal."""

    def __init__(self, *, pays: bool) -> None:
        self._pays = pays

    def move(self, outlook: Outlook) -> list[Action]:
        book = outlook.book
        unpaid = [] if self._pays else [each for each in book.live(Obligation) if not each.fatal]
        return super().move(without(outlook, [*book.live(Limit), *unpaid]))

    def batch(self, session: Session, packet: Json) -> Json:
        return super().batch(session, packet | {"panels": []})
