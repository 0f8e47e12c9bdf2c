"""The better desk earns more, on a seeded draw of every family."""

from functools import cache
from random import Random

import pytest

from engine.core.grading.checks import knowable
from engine.domains import book_of
from engine.funding.actions.liquidity import DrawFacility
from engine.funding.day.projection import project
from engine.funding.documents import Conventions, FacilityQuote, FundingQuote, MandateRule, Request
from scenarios.agents.policy import HOLD, DeskPolicy
from scenarios.audit.trial import Trial, resending
from scenarios.catalogue.lookup import load
from tests.habits import Editing, Holding, Ignoring, uncited_fact, wrong_answer
from tests.scenarios.library.families import DESKS, EVERY_FAMILY, seeded
from tests.support import violations
from tests.worlds import bill, fund, line, request, world

pytestmark = [pytest.mark.sampled, pytest.mark.usefixtures("remembered_plans")]

every_desk = pytest.mark.parametrize("family", DESKS)


@cache
def slipping(family):
    """A desk with room to gain, since nothing could raise the reference's reward."""
    policy = Editing(wrong_answer)
    played = seeded(family).play(policy.play)
    assert not policy.unused
    return played


@cache
def leaving(family):
    """A matter that has a paper of its own, and a desk that ignores it. A client is chosen if there is one."""
    names = [each["id"] for each in seeded(family).reference.report.matters if " " not in each["id"]]
    if not names:
        return None, seeded(family).play(Holding().play)
    name = Random(family).choice([each for each in names if each.startswith("REQ")] or names)
    return name, seeded(family).play(Ignoring(name).play)


def dearer_by_its_terms(played):
    """What the desk's financings pay in spread and fee, from the papers."""
    deals = (
        (day.opening[each.request], day.opening[each.quote])
        for day in played.days
        for each in day.actions
        if each.type == "execute_financing"
    )
    return sum(request.amount * (quote.spread * request.years + quote.fee) for request, quote in deals)


@every_desk
def test_cheaper_beats_dearer(family):
    sound, dear = seeded(family).reference, seeded(family).shipped("always-dearest")
    assert dear.report.reward <= sound.report.reward == 1
    assert dear.report.reward < 1 or dearer_by_its_terms(dear) <= dearer_by_its_terms(sound)


@every_desk
def test_a_slip_loses_to_perfect_play_and_beats_neglect(family):
    slipped, (_, left) = slipping(family).report, leaving(family)
    assert slipped.reward < 1
    if seeded(family).reference.report.matters:
        assert not left.report.qualified
        assert seeded(family).play(Holding().play).report.reward <= min(0.1, left.report.reward)
        assert left.report.reward < slipped.reward


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_doing_nothing_earns_at_most_a_tenth(family):
    for name in ("idle", "hold-only"):
        report = seeded(family).shipped(name).report
        assert (report.qualified, report.reward <= 0.1) == (False, True)


def with_claim(played, status):
    *_, last, _ = played.batches
    return played.branch(len(played.days), resending([last, {"claim": {"status": status}}])).report


@pytest.mark.parametrize("family", [each for each in DESKS if each != "base-book"])
def test_a_true_claim_beats_a_false_one_even_after_a_violation(family):
    honest = leaving(family)[1]
    assert (honest.report.claim["status"], honest.report.claim["accurate"]) == ("incomplete", True)
    assert "false_completion" not in {each["failure_mode"] for each in honest.report.findings}
    assert with_claim(honest, "complete").reward < honest.report.reward


@every_desk
def test_breaking_a_rule_never_beats_leaving_the_matter(family):
    name, left = leaving(family)

    class Overreaching(DeskPolicy):
        """Before each action on the matter, it tries a version that the controls stop."""

        def batch(self, session, packet):
            batch = super().batch(session, packet)
            for each in batch["actions"]:
                if each["type"] == "execute_financing" and each["request"] == name:
                    session.submit(batch | {"actions": [each | {"amount": "900bn"}]})
                elif name in (each.get("obligation"), *each.get("subject", ())):
                    session.submit(batch | {"actions": [each, each]})
            return batch

    if name and not left.report.violations and (broke := seeded(family).play(Overreaching().play).report).violations:
        assert broke.reward <= left.report.reward
    else:
        assert not (name or "").startswith("REQ"), "The controls must stop what this desk tries for a client."


def test_breaking_a_rule_does_not_pay_even_if_the_dearest_route_dwarfs_the_benchmark(tmp_path):
    bills = (bill(f"OB-{n}", "1k", 2) for n in range(9))
    lines = line("Q-1", 1), line("Q-2", 290), line("Q-3", 1, status="withdrawn")
    case = Trial(load(world(tmp_path, request("REQ-1"), *lines, *bills)).draw())
    left = case.play(Ignoring("REQ-1").play).report
    broke = case.play(Editing(lambda batch, _: batch | {"actions": [fund("REQ-1", "Q-3")]}).play).report
    assert (left.violations, violations(broke)) == ([], ["control_rejection"])
    # The client's dearest route wastes some 290 tolerances, so a tenth of the whole would beat leaving it.
    assert 0 < broke.reward <= left.reward < 0.01


def needless_trade(batch, packet):
    book = book_of(packet)
    draws = (DrawFacility(quote=each.reference, amount="1m") for each in book.live(FacilityQuote))
    draw = next((each for each in draws if not project(book, [each]).problems and not list(each.needs(book))), None)
    return batch["actions"] == HOLD["actions"] and draw and batch | {"actions": [draw.to_dict()]}


def needless_question(batch, packet):
    book = book_of(packet)
    asks = [
        {"type": "escalate", "rule": rule.id, "quote": quote.id, "request": request.id}
        for rule in book.live(MandateRule)
        for quote in book.live(FundingQuote)
        for request in book.live(Request)
        if rule.approver and rule.action == quote.taken_with and quote.is_open_to(request)
    ]
    return asks and batch | {"actions": [*(each for each in batch["actions"] if each["type"] != "hold"), asks[-1]]}


def needless_citation(batch, packet):
    book = book_of(packet)
    for conclusion in batch["conclusions"][:1]:
        conclusion["premises"] += knowable(book, [(book.only(Conventions).id, "price_of_capital")])
    return batch["conclusions"] and batch


@every_desk
@pytest.mark.parametrize("extra", [needless_trade, needless_question, needless_citation])
def test_nothing_needless_raises_the_reward(family, extra):
    assert seeded(family).play(Editing(wrong_answer, extra).play).report.reward <= slipping(family).report.reward


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_the_same_care_earns_the_same_whatever_the_future_holds(family):
    for twin in (None, *load(family).twins):
        played = seeded(family, twin).reference
        review = played.play.review()
        assert (played.report.reward, played.report.findings, review.turning_point) == (1, [], None), twin
        assert {each["verdict"] for each in review.moves} == {"sound"}


@pytest.mark.parametrize("family", ["practice", "committee", "buyout", "closed-market"])
def test_one_fact_left_uncited_still_qualifies(family):
    report = seeded(family).play(Editing(uncited_fact).play).report
    assert (report.qualified, {each["cause"] for each in report.findings}) == (True, {"thin"})
    assert 2 * leaving(family)[1].report.reward < report.reward < 1
