"""What each action states about itself, against what the engine and the planner do with it."""

import inspect
from collections import Counter

import pytest

from engine.core.book.draw import dates_of
from engine.funding.actions import ACTIONS
from engine.funding.actions.action import DeskAction
from engine.funding.day.projection import until_tonight
from engine.funding.documents import Account, Flow
from engine.funding.planning.options.registry import OFFERED
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import plan
from scenarios.runs.run import play_of
from tests.support import played
from tests.worlds import bill, bonds, line, money_market, request, window, world

DESK_ACTIONS = [each for name, each in ACTIONS.items() if name != "hold"]
# Between them, the reference takes every action on these.
SCENARIOS = ("practice", "inception", "inventory", "margin-spiral", "netting-gap", "exchange-controls", "w2", "w3")


@pytest.fixture(scope="module")
def mornings(tmp_path_factory):
    quotes = line("Q-1", 80, status="indicative", firms="100%"), line("Q-2", 120)
    to_enquire = world(folder := tmp_path_factory.mktemp("worlds"), request("REQ-1"), *quotes)
    to_lodge = world(folder, bill("OB-1", "90m", 3), bonds("LOT-1", "70m"), window("Q-1"), *money_market("Q-2", "5m"))
    more = "closed-market", "false-hedge", "payment-cutoff", to_enquire, to_lodge
    plays = [play_of(played(each)) for each in (*SCENARIOS, *more)]
    return [(day, dates_of(play.header.draw)) for play in plays for day in play.days()]


@pytest.mark.parametrize("action", DESK_ACTIONS)
def test_an_action_states_everything_and_is_offered_to_the_planner(action):
    assert issubclass(action, DeskAction)
    assert not inspect.isabstract(action)
    assert action in OFFERED


def test_the_sample_takes_every_action(mornings):
    assert {type(each) for day, _ in mornings for each in day.actions} >= set(DESK_ACTIONS)


def _cash_with_flows(book):
    held = Counter({each.id: each.balance for each in book.live(Account)})
    for flow in book.live(Flow):
        held[flow.account] += flow.amount if flow.account else 0
    return held


def test_the_cash_that_a_move_states_is_the_cash_that_the_engine_moves(mornings):
    for day, _ in mornings:
        expected = _cash_with_flows(day.opening)
        for action in (each for each in day.actions if isinstance(each, DeskAction)):
            for leg in action.cash(day.opening):
                expected[leg.move.account] += leg.move.amount
        assert expected == _cash_with_flows(until_tonight(day.opening, day.actions).tonight)


def test_words_name_a_document_by_its_title(mornings):
    for day, _ in mornings:
        for action in (each for each in day.actions if isinstance(each, DeskAction)):
            assert any(day.opening[name].title in action.words(day.opening) for name in action.subject_ids())


def test_the_planner_prices_a_whole_option_as_its_actions_do(mornings):
    compared = 0
    for day, dates in mornings:
        outlook = Outlook.of(day.opening, dates)
        for option in plan(outlook).options:
            if option.day == outlook.today and option.quotes and not option.divisible:
                stated = sum(each.cost(outlook.book) for each in option.actions(0))
                assert stated == option.cost, option.name
                compared += 1
    assert compared > 50
