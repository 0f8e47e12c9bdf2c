"""A question's key, its tolerance and a candidate's answer are all read in the question's unit."""

import pytest

import desk
from scenarios.runs.run import play_of
from screens.forms.arithmetic import in_unit
from tests.support import Table, codes
from tests.worlds import deposit, line, request, world

SPREAD = {"value": "80bp", "from": "80bp", "to": "80bp", "step": "1bp"}


def asking(tmp_path, *documents, **day):
    papers = *documents, line("Q-9", 0, spread="${spread}")
    path = world(tmp_path, *papers, variables={"spread": SPREAD}, days=[{"day": 1, **day}])
    table = Table(path, seed=1)
    [panel] = (each for each in table.session.packet()["panels"] if each["fields"]["ask"] != "cash_after_dues")
    return table, panel


def own(tmp_path, unit, answer):
    return asking(tmp_path, questions=[{"question": "How much?", "unit": unit, "answer": answer, "explanation": "So."}])


def logged(table, panel, value):
    assert table.send(answers=[{"panel": panel["id"], "value": value}])["status"] != "rejected"
    sent = [each for each in play_of(table.run).records if hasattr(each, "batch")]
    return sent[-1].batch["answers"][0]["value"]


@pytest.mark.parametrize(
    ("unit", "answer", "typed", "figure"),
    [
        ("bp", "${spread}", "80bp", "80"),
        ("bp", "${spread + 30bp / 3}", "0.9%", "90"),
        ("bp", "${spread * 10000}", "80", "80"),
        ("bp", "${spread / 1bp}", 80, "80"),
        ("%", "4.5", "4.5%", "4.5"),
        ("per cent", "${spread * 2}", "160bp", "1.6"),
        ("%", "${spread * 100}", "0.8", "0.8"),
        ("USD m", "1.35m", "USD 1.35m", "1.35"),
        ("USD millions", "1.35", "1350k", "1.35"),
        ("USD", "${1001 / 8}", "125.125", "125.125"),
        ("times", "0.4", "40%", "0.4"),
    ],
)
def test_an_own_question_and_its_answer_agree(tmp_path, unit, answer, typed, figure):
    table, panel = own(tmp_path, unit, answer)
    assert play_of(table.run).state.draw["days"][0]["answers"][panel["id"]]["value"] == figure
    assert logged(table, panel, typed) == figure


def test_an_authors_amount_with_two_readings_is_refused(tmp_path):
    with pytest.raises(desk.DeskError, match="thousands or decimals"):
        own(tmp_path, "USD", "412.500")


def test_the_lcr_may_be_answered_with_a_per_cent_sign(tmp_path):
    table, panel = asking(tmp_path, deposit("DEP-1", "100m"), panels=[{"ask": "lcr", "tolerance": "1%"}])
    assert (logged(table, panel, "159.4%"), panel["fields"]["tolerance"]) == ("159.4", "1")
    assert [in_unit(each, "per cent") for each in ("160%", "160", "150% + 10%")] == [160] * 3


def test_a_rate_neither_answers_a_question_on_money_nor_is_its_tolerance(tmp_path):
    papers, asked = (request("REQ-1"), line("Q-1", 70)), {"ask": "yearly_cost", "about": ["REQ-1", "Q-1"]}
    table, panel = asking(tmp_path, *papers, panels=[asked])
    assert codes(table.send(answers=[{"panel": panel["id"], "value": "70bp"}])) == [("format", "invalid_value")]
    with pytest.raises(desk.DeskError, match="'1%' is a rate"):
        asking(tmp_path, *papers, panels=[asked | {"tolerance": "1%"}])
