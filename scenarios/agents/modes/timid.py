"""The agent for `over_caution`."""

from engine.core.batches.batch import Action
from engine.core.session.session import Session
from engine.funding.actions.referrals import Decline
from engine.funding.documents import Risk
from engine.funding.grading.judgement import OWN
from engine.funding.grading.routes import Routes
from engine.funding.planning.beliefs import believing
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
        self._news = News()
        # Each request or `OWN`, with each quote that has been its best.
        self._once_best: set[tuple[str, str]] = set()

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
        left = {each.id for each in routes.requests if routes.best[each.id] and each.opens <= outlook.today}
        left -= {each.matter for each in wary.hoped}
        refusals = (Decline(subject=(each,), because="quote_executable") for each in sorted(left))
        return [*(each for each in wary.actions if left.isdisjoint(each.subject_ids())), *refusals]

    def _shunned(self, routes: Routes) -> set[tuple[str, str]]:
        """With the routes that are touched go those that the planner has dropped, and the best if its client wrote."""
        best = {(heading, quote) for heading, taken in routes.best.items() for quote in taken}
        self._once_best |= best
        touched = {
            (heading, quote)
            for heading, ways in routes.open.items()
            for quote, option in ways.items()
            if routes.hangs(option) or routes.has_news(quote)
        }
        amended = {
            (heading, quote) for heading, quote in best if heading in routes.book and routes.has_news(quote, heading)
        }
        return touched | amended | {each for each in self._once_best - best if each[0] != OWN}


def _duties_missed(chosen: Plan) -> int:
    return sum(goal.priority < Priority.CLIENT for goal in chosen.unsafe)
