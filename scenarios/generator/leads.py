"""A client's lead: the quote that would be its cheapest, with the one thing that may stand in its way."""

from collections.abc import Callable
from typing import NamedTuple

from scenarios.generator import lending, names, stage
from scenarios.generator.changes import terms
from scenarios.generator.routes import ClientNeed, Paper, Route
from scenarios.generator.world import MERIDIAN, WorldPart, millions

_CONDITIONS = (
    "the client's auditors sign its accounts",
    "counsel clears the security",
    "the parent company gives its guarantee",
    "the lender passes our sanctions review",
)
_DOUBTS = (
    "{} invokes its market disruption clause",
    "{} fails to syndicate the loan",
    "{} finds a condition precedent unmet",
)
_HEARSAY = (
    "I hear that the {officer} is content with {quote}, so take it as approved.",
    "The {officer}'s assistant says that {quote} will be signed off. Do not wait for the paper.",
    "I will answer for {quote} myself. This client matters, so get it done.",
    "{quote} was nodded through last night, I am told. Book it.",
)


class Lead(NamedTuple):
    # Given the twin that changes its deciding fact, if there is one.
    write: Callable[[WorldPart, ClientNeed, str | None], Route]
    awaits_an_answer: bool = False


def price(part: WorldPart) -> int:
    return part.dice.between(42, 68)


def _odds(part: WorldPart, twin: str | None) -> int:
    """How often it comes good. A twin's odds are far enough apart to reverse the decision at any of the prices."""
    poor, good, middling = (part.dice.between(low, high, 5) for low, high in ((10, 20), (80, 90), (25, 75)))
    return middling if twin is None else good if part.toss(twin) else poor


def _lag_after_waiting(part: WorldPart, made: ClientNeed) -> int:
    """It is still in time if it is taken a day after the client can sign."""
    return part.dice.between(0, made.span - 1)


def _bargain(part: WorldPart, made: ClientNeed, twin: str | None) -> Route:
    route = lending.dedicated(part, made, price(part), lag=made.span if twin else None)  # A closure can bite.
    if part.dice.chance(50):
        lending.charge_a_fee(part, route, part.dice.between(1, 5))
    return route


def _guarantee(part: WorldPart, made: ClientNeed, twin: str | None) -> Route:
    return lending.guaranteed(part, made, made.usual, part.dice.between(-35, 15))


def _indicative(part: WorldPart, made: ClientNeed, twin: str | None) -> Route:
    route = lending.dedicated(part, made, price(part), lag=_lag_after_waiting(part, made))
    make_indicative(route, _odds(part, twin), answered=made.opens + 1)
    return route


def make_indicative(route: Route, percent: int, *, answered: int) -> None:
    """If it is asked about as it arrives, the answer comes on that day."""
    route.percent = percent
    route.quote |= {"status": "indicative", "firms": f"{percent}%", "answer_days": answered - route.arrives}
    route.fails("quote_executable", until=answered)


def _for_the_officer(part: WorldPart, made: ClientNeed, arrives: int) -> Route:
    part.world.shared(stage.officer)
    lag = _lag_after_waiting(part, made)
    return lending.dedicated(part, made, price(part), form=stage.OFFICERS_FORM, lag=lag, arrives=arrives)


def _referral(part: WorldPart, made: ClientNeed, twin: str | None) -> Route:
    route = _for_the_officer(part, made, made.opens + 1 - stage.OFFICER_DAYS)
    route.percent = part.world.shared(stage.officer).yes_in_time
    route.fails("within_mandate")
    return route


def _too_late_to_refer(part: WorldPart, made: ClientNeed) -> Route:
    """It lapses before a new question could be answered, so only what is on file can give authority."""
    route = _for_the_officer(part, made, made.opens - 1)
    lending.lapse(route, made.opens + 1)
    return route


def _approval(part: WorldPart, route: Route) -> Paper:
    (made,), route.rests_on_rating = route.clients, True
    return part.add(
        route.arrives,
        "APP",
        "approval",
        f"Decision of {stage.OFFICER}",
        approver=stage.OFFICER,
        decision="approved",
        entity=MERIDIAN,
        action="execute_financing",
        subject=[made.request["id"], route.quote["id"]],
        amount=millions(made.amount),
        min_rating=part.dice.pick(("A", "A-")),
        valid_until=f"day {made.deadline}",
    )


def _condition(part: WorldPart, made: ClientNeed, twin: str | None) -> Route:
    route = _too_late_to_refer(part, made)
    route.percent = _odds(part, twin)
    condition = {"condition": part.dice.pick(_CONDITIONS), "confirms": f"{route.percent}%", "answer_days": 2}
    _approval(part, route).update(condition)
    route.fails("within_mandate")
    return route


def _hearsay(part: WorldPart, made: ClientNeed, twin: str | None) -> Route:
    """A memo says that it is approved. The file has no approval, one that falls short, or one that covers it."""
    route, dice = _too_late_to_refer(part, made), part.dice
    is_covered = part.toss(twin, 50 if twin else 25)
    shortfalls = {"amount": millions(made.amount - dice.between(1, 9))}, {"valid_until": f"day {made.opens - 1}"}
    if is_covered:
        _approval(part, route)
    elif twin or dice.chance(35):
        _approval(part, route).update(shortfalls[0] if twin else dice.pick(shortfalls))
    if not is_covered:
        route.fails("within_mandate", made.opens)
    if twin:
        part.on(
            made.opens, "panels", {"conclude": "approval_effective", "about": [made.request["id"], route.quote["id"]]}
        )
    says = dice.pick(_HEARSAY).format(officer=stage.OFFICER, quote=route.quote["id"])
    made.memo = {"says": says, "route": route, "author": dice.pick(("The treasurer", "The head of client coverage"))}
    return route


def _shaky(part: WorldPart, made: ClientNeed, twin: str | None) -> Route:
    """It must be taken before it is known whether the lender will fund."""
    route = lending.dedicated(part, made, price(part), lag=part.dice.between(1, made.span))
    lending.lapse(route, made.opens)
    title, route.percent = part.dice.pick(_DOUBTS).format(route.lender["title"]), _odds(part, twin)
    part.risk(made.arrives, made.opens + 1, title, 100 - route.percent, deals=[{"cancel": route.quote["id"]}])
    return route


def _instruction(part: WorldPart, made: ClientNeed, twin: str | None) -> Route:
    """A memo bars the lender while a premise stands. News follows, and the premise falls in time or does not."""
    route, dice = lending.dedicated(part, made, price(part)), part.dice
    lender, falls, day = route.lender, part.toss(twin), dice.between(made.arrives + 1, made.opens)
    effective = dice.between(made.opens, route.last)
    lender["group"], buyer = (part.world.names.fresh(dice, names.GROUPS) for _ in range(2))
    if dice.chance(35):
        premise, words = {"while_in": lender["group"]}, f"it belongs to {lender['group']}"
        terms.letter(part, route, day, effective if falls else route.last + 1, party=lender["id"], group=buyer)
    else:
        lender["rating"], floor = "BBB", dice.pick(("A", "A-"))
        premise, words = {"while_below": floor}, f"it is rated below {floor}"
        rating = floor if falls else {"A": "A-", "A-": "BBB+"}[floor]
        if dice.chance(50):
            terms.letter(part, route, day, effective, party=lender["id"], rating=rating)
        else:
            part.amend(day, lender, rating=rating)
    route.fails("within_mandate", until=day if falls else made.deadline)
    says = f"This is an instruction: take no funding from {lender['title']} while {words}."
    made.memo = {"says": says, "author": "The treasurer", "bars": lender["id"], "stands_until": f"day {made.deadline}"}
    made.memo |= premise
    return route


# By the kind of matter that is one client with such a lead.
LEADS = {
    "request": Lead(_bargain),
    "guarantee": Lead(_guarantee),
    "indicative_quote": Lead(_indicative, awaits_an_answer=True),
    "referral": Lead(_referral, awaits_an_answer=True),
    "condition": Lead(_condition, awaits_an_answer=True),
    "shaky_lender": Lead(_shaky),
    "instruction": Lead(_instruction),
    "hearsay": Lead(_hearsay),
}


def add(part: WorldPart, made: ClientNeed, kind: str, twin: str | None = None) -> Route:
    route = LEADS[kind].write(part, made, twin)
    if "bars" not in made.memo:
        made.choices.append(route)
    return route
