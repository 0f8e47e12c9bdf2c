"""Moves in words."""

import pytest

from engine.funding.actions.wording import departure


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
