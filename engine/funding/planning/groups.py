"""Planning one group of linked matters: its unknowns and paths, the options on each, and the best policy."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from math import inf
from typing import Any, Literal

from engine.core.batches.batch import Action
from engine.core.values import Cents, Day, Moment
from engine.funding.day.booked_deals import DealNews
from engine.funding.documents import (
    FundingQuote,
    LenderLimit,
    Letter,
    Mandate,
    Obligation,
    ReliefQuote,
    RepoQuote,
    Request,
    SaleQuote,
)
from engine.funding.planning import model, unknowns
from engine.funding.planning.alone import each_alone
from engine.funding.planning.baseline import HEADROOM
from engine.funding.planning.constraints import Caution, Constraint, Constraints
from engine.funding.planning.futures import Futures, Stage
from engine.funding.planning.links import TREASURY
from engine.funding.planning.matters import Matter, Priority, gauges_of
from engine.funding.planning.options import payments
from engine.funding.planning.options.option import Awaited, Option, Release, once
from engine.funding.planning.options.registry import easing, meeting, raising
from engine.funding.planning.options.shortage import Shortage
from engine.funding.planning.spending import dearer_by
from engine.funding.planning.tree import Branch, Course, Policy, Tree, by_matter, price
from engine.funding.planning.unknowns import Path, Question, Unknown
from engine.funding.relations.assets import pledgeable

# The whole tree is used up to this many paths: six risks where amounts are divisible, and three whatever competes.
MOST_PATHS, PATHS_ALWAYS_WEIGHED = 64, 8
# Between those, the paths times the whole tickets that compete on each may not pass this.
MOST_TICKETS_ON_PATHS = 1500
# One request with nothing scarce needs no solver, so its tree may be larger.
MOST_PATHS_ALONE = 400
# An answer has more results than a risk, since it may be late, but its paths share most of their choices.
MOST_PATHS_WITH_ANSWERS = 216
STRATA = 16
# With more paths of risks than this, each account's balance is carried from cutoff to cutoff.
ROUTES_WITH_FEW_CUTOFFS = 8
# On whose options' days it matters whether a late answer has come. At the coarsest, a late answer is taken to be none.
Timing = Literal["any matter", "own matter", "on time"]
_COARSER: tuple[tuple[Timing, int], ...] = (("own matter", STRATA), ("own matter", 4), ("on time", 4), ("on time", 1))
# For one request, how many routes that need an answer are weighed. The cheapest are kept.
MOST_HOPES = 3

_FEW_TICKETS = 20
# One answer serves as many trades as wait for it.
_ANY_NUMBER = 1000

Allowed = Callable[[Option], bool]
Stages = tuple[Stage, ...]


class Listing:
    """The options that meet matters, stage by stage. They are listed once, however often the choice is made again."""

    def __init__(self, futures: Futures) -> None:
        self.futures = futures
        self._listed: dict[tuple[Stage, str], list[Option]] = {}

    def direct(self, stage: Stage, matters: Sequence[Matter]) -> list[Option]:
        if new := [each for each in matters if (stage, each.key) not in self._listed]:
            view = self.futures.view(stage.happened)
            outlook, gauges = self.futures.outlook_in(stage), gauges_of(view.matters)
            ways = by_matter(each for lister in meeting for each in lister(outlook, view.baseline, new, gauges))
            self._listed |= {(stage, each.key): ways[each.key] for each in new}
        return [option for each in matters for option in self._listed[stage, each.key]]


class Group:
    """Requests and risks by id, and perhaps the treasury."""

    def __init__(self, names: frozenset[str], listing: Listing, caution: Caution, allowed: Allowed) -> None:
        self.names, self._listing, self._caution, self._allowed = names, listing, caution, allowed
        self._futures, self._outlook = listing.futures, listing.futures.outlook
        self._calendar = self._outlook.book.calendar
        self.risks = [each for each in self._futures.risks if each.id in names]
        self.has_treasury = TREASURY in names
        # Every option that was weighed, and the stages of each path of the last policy.
        self.weighed: dict[Option, None] = {}
        self.stages: Sequence[Stages] = ()
        self._direct: dict[Stage, list[Option]] = {}

    def _matters(self, stage: Stage) -> list[Matter]:
        every = self._futures.view(stage.happened).matters
        return [each for each in every if (each.key in self.names if each.is_request else self.has_treasury)]

    def constraints_in(self, stage: Stage) -> Constraints:
        view = self._futures.view(stage.happened)
        return Constraints(self._futures.outlook_in(stage), view.baseline, view.matters, self._caution)

    def _listed(self, stage: Stage) -> list[Option]:
        if stage not in self._direct:
            found = self._listing.direct(stage, self._matters(stage))
            self.weighed |= dict.fromkeys(found)
            self._direct[stage] = [each for each in found if self._allowed(each)]
        return self._direct[stage]

    def alone(self) -> Policy:
        """For a group with no risks, as if nothing were scarce."""
        stage = self._futures.whole
        options = [each for each in _worth_waiting_for(self._listed(stage), is_alone=True) if _is_soonest(each)]
        branch, found = Branch(self._matters(stage), options), self._questions(options, "own matter")
        paths = unknowns.every_path(found, MOST_PATHS_ALONE)
        tree = Tree(found, [(path, branch) for path in paths or self._sample(found, STRATA)], paths is not None)
        self.stages = [(stage,)] * len(tree.paths)
        return each_alone(tree, self._outlook.today, self._calendar)

    def solved(self) -> Policy:
        """Paying late, and borrowing with no means to repay, are weighed only if something is missed without them."""
        risks = [unknowns.of_risk(each, self._futures.day_of(each), self._futures.happened) for each in self.risks]
        paths, is_whole = self._paths(risks, self._tickets(self._listed(self._futures.whole), with_board=True))
        routes = list(dict.fromkeys(self._futures.stages(self.risks, path) for path in paths))
        options = {stage: _worth_waiting_for(self._listed(stage), is_alone=False) for each in routes for stage in each}
        if not (self.risks or self.has_treasury or self._outlook.book.live_named(LenderLimit.kind, Letter.kind)):
            options = {stage: _contenders(each, self._outlook.today) for stage, each in options.items()}
        if self.has_treasury:
            self._add_support(routes, options)
        _add_asks(self._outlook.today, routes, options)
        found, paths, is_whole = self._with_questions(risks, paths, is_whole, options)
        self.stages = [self._futures.stages(self.risks, path) for path in paths]

        def choose(listed: Mapping[Stage, list[Option]], *, or_less: bool) -> Policy | None:
            branches = self._branches(routes, listed)
            tree = Tree(
                found,
                [(path, branches[each]) for path, each in zip(paths, self.stages, strict=True)],
                is_whole,
                len(routes) > ROUTES_WITH_FEW_CUTOFFS,
            )
            policy = model.solved(tree, self._outlook.today, self._calendar, or_less=or_less)
            return policy or (_nothing(tree) if or_less else None)

        if self.has_treasury:
            sound = {stage: [each for each in listed if not each.unrepaid] for stage, listed in options.items()}
            policy = choose(sound, or_less=False)
            if policy and self._meets_every_duty(policy):
                return policy
            for stage, listed in options.items():
                listed += self._late(stage, listed)
        policy = choose(options, or_less=True)
        assert policy
        return policy

    def _meets_every_duty(self, policy: Policy) -> bool:
        is_priced = not all(self._futures.must_survive(each[-1]) for each in self.stages)
        return not is_priced and all(
            goal.priority is Priority.CLIENT for each in policy.courses for goal in each.missed
        )

    def _late(self, stage: Stage, listed: Sequence[Option]) -> list[Option]:
        known, outlook = {each.name for each in listed}, self._futures.outlook_in(stage)
        debts = ((each, debt) for each in self._matters(stage) if isinstance(debt := each.document, Obligation))
        found = (option for matter, debt in debts if matter.goals for option in payments.late(outlook, matter, debt))
        return [each for each in found if each.name not in known and self._allowed(each)]

    def _tickets(self, options: Iterable[Option], *, with_board: bool) -> int:
        """About how many all-or-nothing choices compete. `with_board` counts those that the treasury could add."""
        count, book = (
            sum(bool(each.quotes and not each.divisible and not each.unrepaid) for each in options),
            self._outlook.book,
        )
        if with_board and self.has_treasury:
            count += 3 * len(book.live(RepoQuote)) * len(pledgeable(book))
            count += 2 * len(book.live(SaleQuote)) + len(book.live(ReliefQuote))
        return count

    def _paths(self, found: Sequence[Unknown], tickets: int) -> tuple[list[Path], bool]:
        if whole := unknowns.every_path(found, _most_paths(tickets)):
            return whole, True
        return self._sample(found, STRATA), False

    def _sample(self, found: Sequence[Unknown], strata: int) -> list[Path]:
        """Representative paths, and one for each stress, on which no answer is a yes."""
        paths = unknowns.representative_paths(found, strata)
        questions = {each.key for each in found if each.about}
        for stress in self._futures.stresses or [{each.id for each in self.risks}]:
            worst = unknowns.extreme_path(found, questions.union(stress))
            paths += [worst] * all(each.results != worst.results for each in paths)
        return paths

    def _questions(self, options: Iterable[Option], timing: Timing) -> list[Unknown]:
        options, calendar = [each for each in options if each.quotes], self._calendar
        waiting: dict[str, tuple[Question, list[tuple[Option, int]]]] = {}
        for option in options:
            for question, _, queued in option.awaits:
                waiting.setdefault(question.key, (question, []))[1].append((option, queued))
        found = []
        for _, (question, own) in sorted(waiting.items()):
            last = max(calendar.add(option.day, -queued) for option, queued in own)
            matters = {option.matter for option, _ in own}
            days = (each.day for each in options if each.matter and (timing == "any matter" or each.matter in matters))
            mornings = sorted(
                {question.due, max(last, question.due), *(day for day in days if question.due < day < last)}
            )
            mornings = mornings[:1] if timing == "on time" else mornings
            found.append(unknowns.of_question(question, mornings, calendar, float(self._outlook.overdue_comes)))
        return found

    def _with_questions(
        self, risks: Sequence[Unknown], paths: list[Path], is_whole: bool, options: Mapping[Stage, list[Option]]
    ) -> tuple[Sequence[Unknown], list[Path], bool]:
        """The finest tree of answers that the bound on work allows."""
        every = [each for listed in options.values() for each in listed]
        if not any(each.awaits for each in every):
            return risks, paths, is_whole
        tickets = self._tickets(
            dict.fromkeys(_along(self._futures.stages(self.risks, paths[0]), options)), with_board=False
        )
        most = _most_paths(tickets, MOST_PATHS_WITH_ANSWERS)
        timings: tuple[Timing, ...] = ("any matter", "own matter") if is_whole else ()
        for timing in timings:
            found = [*risks, *self._questions(every, timing)]
            if whole := unknowns.every_path(found, most):
                return found, whole, True
        for timing, strata in _COARSER:
            questions = self._questions(every, timing)
            if len(sample := self._answers_on(paths, questions, strata)) <= min(most, MOST_PATHS) // 2:
                break
        return [*risks, *questions], sample, False

    def _answers_on(self, paths: Sequence[Path], questions: Sequence[Unknown], strata: int) -> list[Path]:
        """Each path of the risks with representative answers, and with none that is a yes."""
        answers = unknowns.representative_paths(questions, strata)
        worst = unknowns.extreme_path(questions, {each.key for each in questions})
        answers += [worst] * all(each.results != worst.results for each in answers)
        return [Path(path.odds * each.odds, {**path.results, **each.results}) for path in paths for each in answers]

    def _add_support(self, routes: Sequence[Stages], options: dict[Stage, list[Option]]) -> None:
        """The trades that could ease whatever binds on any path."""
        outlook = self._outlook
        binding = [each for found in self._treasury_constraints(routes, options).values() for each in found]
        gauges = {each.gauge for each in binding if each.gauge}
        short_at = {each.cash_at for each in binding if each.cash_at}
        if not (gauges or short_at):
            return
        answer_days = {each.day for listed in options.values() for each in listed if each.awaits}
        views = [self._futures.view(each[-1].happened) for each in routes]
        inflows = {outlook.first_day_from(each.at.day) for view in views for each in view.baseline.inflows}
        relief_days = {day for day in (*inflows, *(stage.first for stage in options)) if day <= outlook.ends}
        shortages, borrow_by, shared = {}, set[Moment](), dict[object, dict[object, Any]]()
        for stage in sorted(options, key=lambda each: each.first):
            view = self._futures.view(stage.happened)
            capital_days = {stage.first, *answer_days} if HEADROOM in gauges else set()
            shortages[stage] = Shortage(
                self._futures.outlook_in(stage),
                view.baseline,
                gauges_of(view.matters),
                borrow_by,
                short_at,
                answer_days,
                capital_days,
                relief_days,
                {each.first for each in options},
                1 < len(routes) <= PATHS_ALWAYS_WEIGHED and self._tickets((), with_board=True) <= _FEW_TICKETS,
                shared.setdefault((self._futures.on_the_board(stage), stage.first), {}),
            )
        if gauges and self._add_from(easing, shortages, options):
            eased = self._treasury_constraints(routes, options).values()
            short_at |= {each.cash_at for found in eased for each in found if each.cash_at}
        borrow_by |= short_at
        if short_at:
            until = max(self.constraints_in(each[-1]).short_until(_along(each, options)) for each in routes)
            for shortage in shortages.values():
                shortage.allow_for_rolling(until)
        self._add_from(raising, shortages, options)

    def _add_from(
        self,
        listers: Sequence[Callable[[Shortage], Iterable[Option]]],
        shortages: Mapping[Stage, Shortage],
        options: Mapping[Stage, list[Option]],
    ) -> bool:
        added = False
        for stage, shortage in shortages.items():
            found = [each for lister in listers for each in lister(shortage) if self._allowed(each)]
            options[stage].extend(found)
            self.weighed |= dict.fromkeys(found)
            added |= bool(found)
        return added

    def _treasury_constraints(
        self, routes: Sequence[Stages], options: Mapping[Stage, list[Option]], *, every_cutoff: bool = False
    ) -> dict[Stages, list[Constraint]]:
        return {
            each: self.constraints_in(each[-1]).on_the_treasury(_along(each, options), every_cutoff=every_cutoff)
            for each in _prefixes(routes)
        }

    def _branches(self, routes: Sequence[Stages], options: Mapping[Stage, list[Option]]) -> dict[Stages, Branch]:
        is_large = len(routes) > ROUTES_WITH_FEW_CUTOFFS
        constraints = self._treasury_constraints(routes, options, every_cutoff=is_large) if self.has_treasury else {}
        for each in _prefixes(routes):
            constraints[each] = [
                *constraints.get(each, ()),
                *self.constraints_in(each[-1]).on_resources(_along(each, options)),
            ]
        price = float(self._outlook.book.only(Mandate).shortfall_price)
        return {
            route: Branch(
                self._matters_on(route),
                _along(route, options),
                [each for count in range(len(route)) for each in constraints[route[: count + 1]]],
                None if self._futures.must_survive(route[-1]) else price,
                *self._deal_news(route[-1], _along(route, options)),
                self._futures.view(route[-1].happened).repriced,
            )
            for route in routes
        }

    def _matters_on(self, route: Stages) -> list[Matter]:
        """Each matter as it stands when it is decided. One that the news has closed by then asks nothing."""
        found = {each.key: each for each in self._matters(route[0])}
        for before, stage in pairwise(route):
            if stage.happened != before.happened:
                now = {each.key: each for each in self._matters(stage)}
                gone = {key: each._replace(goals=()) for key, each in found.items() if each.is_request}
                settled = {key: each for key, each in found.items() if each.decided_on < stage.first}
                found = found | gone | now | settled
        return list(found.values())

    def _deal_news(self, stage: Stage, options: Sequence[Option]) -> tuple[dict[Option, Day], dict[Option, Cents]]:
        undone, dearer, book = (
            dict[Option, Day](),
            dict[Option, Cents](),
            self._futures.view(stage.happened).outlook.book,
        )
        for risk in stage.happened:
            day = self._futures.day_of(risk)
            for event in (DealNews(**each) for each in risk.brings["deals"]):
                for option in (each for each in options if each.day < day <= each.lands and each not in undone):
                    request, quote = book[option.matter or ""], option.quotes[0]
                    assert isinstance(request, Request) and isinstance(quote, FundingQuote)
                    if event.names(request, quote) and event.why_it_falls_away(request, quote):
                        undone[option] = day
                    elif event.names(request, quote):
                        dearer[option] = dearer_by(book, event, request, quote)
        return undone, dearer


def _most_paths(tickets: int, most: int = MOST_PATHS) -> int:
    return max(PATHS_ALWAYS_WEIGHED, min(most, MOST_TICKETS_ON_PATHS // max(1, tickets)))


def _prefixes(routes: Sequence[Stages]) -> Iterable[Stages]:
    return dict.fromkeys(route[: count + 1] for route in routes for count in range(len(route)))


def _along(route: Stages, options: Mapping[Stage, list[Option]]) -> list[Option]:
    return [each for stage in route for each in options[stage]]


def _nothing(tree: Tree) -> Policy:
    """For when the solver finds no policy at all within its bound."""
    courses = [
        Course.of(path, branch, {}, {goal for each in branch.matters for goal in each.option_goals})
        for path, branch in tree.paths
    ]
    return Policy(tree.unknowns, courses, tree.is_whole, exact=False, slack=inf)


def _is_soonest(option: Option) -> bool:
    """With no rival for the approver's time, a question takes the first place that is free."""
    return not any(each.queued for each in option.awaits)


def _worth_waiting_for(options: Sequence[Option], *, is_alone: bool) -> list[Option]:
    """Without the routes that need an answer and could do no better than one that needs none."""
    if not any(each.awaits for each in options):
        return list(options)
    kept = set[Option]()
    for own in by_matter(options).values():
        sure = [each for each in own if not each.awaits and (is_alone or _has_no_rival(each))]
        hopes = [
            hope
            for hope in sorted(own, key=lambda each: (each.cost, each.name))
            if hope.awaits and not any(each.cost <= hope.cost and each.day >= hope.day for each in sure)
        ]
        quotes = list(dict.fromkeys(each.quotes[0].id for each in hopes))[:MOST_HOPES]
        kept.update(each for each in hopes if each.quotes[0].id in quotes)
    return [each for each in options if not each.awaits or each in kept]


def _has_no_rival(option: Option) -> bool:
    quote = option.quotes[0] if option.quotes else None
    is_own = isinstance(quote, FundingQuote) and quote.request is not None and not quote.lot_sold
    return is_own and not (option.cash or option.borrowed or option.lands > option.day)


def _add_asks(today: Day, routes: Sequence[Stages], options: Mapping[Stage, list[Option]]) -> None:
    """Where an approver's answers are capped, taking a place in the queue is itself a choice for today."""
    queued = {
        each.name: each for listed in options.values() for option in listed for each in option.awaits if each.places
    }
    asks = [
        Option(
            f"ask {awaited.places.name} {name}",
            today,
            0,
            partial(_asking, awaited),
            uses={awaited.places: 1, once(f"question {awaited.question.key}"): 1},
            frees=[Release(awaited.answer.name, today, _ANY_NUMBER)],
        )
        for name, awaited in sorted(queued.items())
        if awaited.places
    ]
    for first in dict.fromkeys(route[0] for route in routes):
        options[first].extend(asks)


def _asking(awaited: Awaited, amount: Cents) -> list[Action]:
    return [awaited.question.ask] if awaited.question.ask else []


def _contenders(direct: Sequence[Option], today: Day) -> list[Option]:
    """Where only quotes and lots are scarce, most options cannot be in the best plan, and are left out."""
    waiting = any(each.hoped for each in direct)
    rivals = len({each.matter for each in direct if each.uses})
    ways: dict[str | None, list[Option]] = {}
    for option in sorted(direct, key=lambda each: price(each, today)):
        ways.setdefault(option.matter, []).append(option)
    demand = sum(max(max(each.uses.values(), default=0) for each in own) for own in ways.values())
    kept: list[Option] = []
    for own in ways.values():
        seen, blocking = set[object](), 0
        for option in own:
            if not waiting and (shared := tuple(option.uses)) in seen:
                continue  # The same route on a later day.
            kept.append(option)
            if not waiting:
                seen.add(shared)
                # To shut this route the others would have to take more than what it leaves spare.
                blocking += min((each.available - used + 1 for each, used in option.uses.items()), default=demand + 1)
                if blocking > demand or (len(seen) >= rivals and len(option.uses) == 1):
                    break
    return kept
