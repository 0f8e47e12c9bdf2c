"""The morning as it looks to a desk that does not weigh the odds, but is sure of the best or of the worst."""

from dataclasses import replace
from fractions import Fraction

from engine.funding.documents import Approval, MandateRule, Quote, Risk
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.plan import Plan
from engine.funding.planning.tree import expected_cost


def believing(best: Plan, *, the_best: bool) -> Outlook:
    """Every unknown is taken to come out well, or none is. `best` shows which risks would be good news."""
    book, yes = best.outlook.book, Fraction(the_best)
    effects = [
        *(
            each.change(MandateRule.approves.to(yes), MandateRule.on_time.to(Fraction(1)))
            for each in book.live(MandateRule)
        ),
        *(each.change(Quote.firms.to(yes)) for each in book.live(Quote) if each.may_firm),
        *(each.change(Approval.confirms.to(yes)) for each in book.live(Approval) if each.confirmation == "awaited"),
        *(
            each.change(Risk.odds.to(Fraction(_is_good_news(best, each) == the_best)), Risk.given.to(None))
            for each in book.live(Risk)
        ),
    ]
    return replace(best.outlook, book=book.supposing(effects), overdue_comes=Fraction(1))


def _is_good_news(best: Plan, risk: Risk) -> bool:
    """The desk would miss less if it happened, or miss the same and pay less."""

    def burden(*, happens: bool) -> tuple[float, float]:
        results = ((each, each.path.results.get(risk.id)) for each in best.courses)
        courses = [each for each, result in results if result and result.comes_true == happens and each.path.odds]
        odds = sum(each.path.odds for each in courses)
        missed = sum(each.path.odds / odds * len(each.missed) for each in courses)
        return round(missed, 6), round(sum(expected_cost(courses).values()))

    return 0 < risk.odds < 1 and burden(happens=True) < burden(happens=False)
