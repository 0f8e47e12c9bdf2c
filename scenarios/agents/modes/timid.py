"""The agent for `over_caution`."""

from engine.core.batches.batch import Action
from engine.core.session.session import Session
from engine.funding.actions.referrals import Decline
from engine.funding.documents import Risk
from engine.funding.grading.judgement import OWN
from engine.funding.grading.routes import Routes, risks_to_cash
from engine.funding.planning.beliefs import believing
from engine.funding.planning.groups import Allowed
from engine.funding.planning.matters import Priority
from engine.funding.planning.options.option import Option
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.plan import Plan
from engine.funding.planning.planner import plan
from scenarios.agents.modes.news import News
from scenarios.agents.policy import DeskPolicy
from scenarios.agents.sound import play


def timid(session: Session) -> None:
    """Leaves any route that news or an unknown has touched, however harmless, and declines if no other is left."""
    play(session, _Timid())


class _Timid(DeskPolicy):
    def __init__(self) -> None:
        self._news, self._feared = News(), set[str]()
        # Each request or `OWN`, with each quote that has been its best.
        self._once_best: set[tuple[str, str]] = set()
        # Those that the planner has dropped since. To go back to one would look like keeping to a stale plan.
        self._dropped: set[tuple[str, str]] = set()

    def move(self, outlook: Outlook) -> list[Action]:
        self._news.mark(outlook.book)
        routes = Routes(best := plan(outlook))
        shunned, requests = self._shunned(routes), {each.id for each in routes.requests}
        if not (shunned or outlook.book.live(Risk)):
            return best.actions

        def is_allowed(option: Option) -> bool:
            heading = option.matter if option.matter in requests else OWN
            return all((heading, each.id) not in shunned for each in option.quotes)

        feared = believing(best, the_best=False) if outlook.book.live(Risk) else outlook
        wary = plan(feared, is_allowed)
        if _duties_missed(wary) > _duties_missed(best):  # It does not leave a debt unpaid out of caution.
            wary = plan(feared, lambda option: option.matter not in requests or is_allowed(option))
        wary = self._borrowed_early(wary, is_allowed)
        left = {each.id for each in routes.requests if routes.best[each.id] and each.opens <= outlook.today}
        left -= {each.matter for each in wary.hoped}
        refusals = (Decline(subject=(each,), because="quote_executable") for each in sorted(left))
        return [*(each for each in wary.actions if left.isdisjoint(each.subject_ids())), *refusals]

    def _borrowed_early(self, wary: Plan, is_allowed: Allowed) -> Plan:
        """Once for each risk to its cash, it raises today what it could have waited to raise."""
        risks = risks_to_cash(wary.outlook.book)
        if not risks or risks[0].id in self._feared:
            return wary
        today = wary.outlook.today
        early = plan(
            wary.outlook, lambda each: is_allowed(each) and (bool(each.matter) or not each.quotes or each.day == today)
        )
        if _duties_missed(early) > _duties_missed(wary) or early.actions == wary.actions:
            return wary
        self._feared.add(risks[0].id)
        return early

    def _shunned(self, routes: Routes) -> set[tuple[str, str]]:
        """With the routes that are touched go those that the planner has dropped, and the best if its client wrote."""
        best = {(heading, quote) for heading, taken in routes.best.items() for quote in taken}
        self._once_best |= best
        self._dropped |= {each for each in self._once_best - best if each[0] != OWN}
        touched = {
            (heading, quote)
            for heading, ways in routes.open.items()
            for quote, option in ways.items()
            if routes.has_news(quote) or (option.awaits if heading == OWN else routes.hangs(option))
        }
        amended = {
            (heading, quote) for heading, quote in best if heading in routes.book and routes.has_news(quote, heading)
        }
        shunned = touched | amended | self._dropped
        # While a risk to its cash is open, it would sooner borrow anywhere than go short.
        return {each for each in shunned if each[0] != OWN} if risks_to_cash(routes.book) else shunned


def _duties_missed(chosen: Plan) -> int:
    return sum(goal.priority < Priority.CLIENT for goal in chosen.unsafe)
