"""Moves in words."""

import pytest

from engine.funding.actions.wording import contrast, departure


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ("pay A, and ask B", "pay A, and not fund C"),
        ("ask B; fund C; and pay A", "pay A"),
        ("ask B", "not fund C"),
        ("pay A", "pay A, and neither ask B, nor fund C"),
        ("hold", "hold"),
    ],
)
def test_another_choice_is_told_by_what_it_adds_and_what_it_leaves_out(other, words):
    assert departure(other, "ask B, and fund C") == words


def test_of_the_actions_left_out_the_deciding_one_comes_first():
    told = contrast("pay (A)", "pay (A); ask (B); and fund (C)", at_stake=["C"])
    assert told == ("neither fund (C), nor ask (B)", "also fund (C), and ask (B)")
