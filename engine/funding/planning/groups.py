"""Planning one group of linked matters: its unknowns and paths, the options on each, and the best policy."""

from collections.abc import Callable, Sequence
from math import inf

from engine.funding.documents import (
    LenderLimit,
    Letter,
    Obligation,
)
from engine.funding.planning import model
from engine.funding.planning.alone import each_alone
from engine.funding.planning.branches import Routes, Staged, Stages, along
from engine.funding.planning.constraints import Caution
from engine.funding.planning.futures import Futures, Stage
from engine.funding.planning.links import TREASURY
from engine.funding.planning.matters import Matter, Priority, gauges_of
from engine.funding.planning.options import payments
from engine.funding.planning.options.option import Option
from engine.funding.planning.options.queue import asks_for
from engine.funding.planning.options.registry import meeting
from engine.funding.planning.paths import (
    Paths,
    through_answers,
    through_risks,
    tickets_in,
    tickets_on_the_board,
    with_answers,
)
from engine.funding.planning.pruning import contenders, worth_waiting_for
from engine.funding.planning.support import add_support
from engine.funding.planning.tree import Branch, Course, Policy, Tree, by_matter

Allowed = Callable[[Option], bool]


class DirectOptions:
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

    def __init__(self, names: frozenset[str], listing: DirectOptions, caution: Caution, allowed: Allowed) -> None:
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

    def _listed(self, stage: Stage) -> list[Option]:
        if stage not in self._direct:
            found = self._listing.direct(stage, self._matters(stage))
            self.weighed |= dict.fromkeys(found)
            self._direct[stage] = [each for each in found if self._allowed(each)]
        return self._direct[stage]

    def alone(self) -> Policy:
        """For a group with no risks, as if nothing were scarce."""
        stage = self._futures.whole
        options = [each for each in worth_waiting_for(self._listed(stage), is_alone=True) if _is_soonest(each)]
        branch, (found, paths, is_whole) = (
            Branch(self._matters(stage), options),
            through_answers(self._outlook, options),
        )
        self.stages = [(stage,)] * len(paths)
        tree = Tree(found, [(path, branch) for path in paths], is_whole)
        return each_alone(tree, self._outlook.today, self._calendar)

    def solved(self) -> Policy:
        """Paying late, and borrowing with no means to repay, are weighed only if something is missed without them."""
        futures, outlook = self._futures, self._outlook
        tickets = tickets_in(self._listed(futures.whole)) + (
            tickets_on_the_board(outlook.book) if self.has_treasury else 0
        )
        risks = through_risks(futures, self.risks, tickets)
        routes = Routes(futures, (futures.stages(self.risks, each) for each in risks.paths), self._caution)
        options = self._options(routes)
        every = [each for listed in options.values() for each in listed]
        self.weighed |= dict.fromkeys(every)
        paths = with_answers(outlook, risks, every, max(tickets_in(along(each, options)) for each in routes.every))
        self.stages = [futures.stages(self.risks, each) for each in paths.paths]
        if self.has_treasury:
            sound = {stage: [each for each in listed if not each.unrepaid] for stage, listed in options.items()}
            if all(futures.must_survive(each[-1]) for each in self.stages):
                policy = model.solved(self._tree(paths, routes, sound), outlook.today, self._calendar, or_less=False)
                if policy and all(goal.priority is Priority.CLIENT for each in policy.courses for goal in each.missed):
                    return policy
            options = {stage: [*listed, *self._late(stage, listed)] for stage, listed in options.items()}
        tree = self._tree(paths, routes, options)
        return model.solved(tree, outlook.today, self._calendar, or_less=True) or _nothing(tree)

    def _options(self, routes: Routes) -> Staged:
        outlook = self._outlook
        options = {stage: worth_waiting_for(self._listed(stage), is_alone=False) for stage in routes.stages}
        if self.has_treasury:
            add_support(routes, options, self._allowed)
        elif not (self.risks or outlook.book.live_named(LenderLimit.kind, Letter.kind)):
            options = {stage: contenders(each, outlook.today) for stage, each in options.items()}
        asks = asks_for(outlook.today, (each for listed in options.values() for each in listed))
        for first in dict.fromkeys(route[0] for route in routes.every):
            options[first].extend(asks)
        return options

    def _tree(self, paths: Paths, routes: Routes, options: Staged) -> Tree:
        branches = routes.branches(options, self._matters, with_treasury=self.has_treasury)
        laid_out = [(path, branches[each]) for path, each in zip(paths.paths, self.stages, strict=True)]
        return Tree(paths.unknowns, laid_out, paths.is_whole, routes.is_large)

    def _late(self, stage: Stage, listed: Sequence[Option]) -> list[Option]:
        known, outlook = {each.name for each in listed}, self._futures.outlook_in(stage)
        debts = ((each, debt) for each in self._matters(stage) if isinstance(debt := each.document, Obligation))
        found = (option for matter, debt in debts if matter.goals for option in payments.late(outlook, matter, debt))
        return [each for each in found if each.name not in known and self._allowed(each)]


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
