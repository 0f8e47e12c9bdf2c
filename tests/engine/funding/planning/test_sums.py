"""The sum that a review gives for a costly move."""

from tests.worlds import line, request, scripted, world


def test_each_side_of_a_sum_names_the_unknown_whose_odds_it_shows(tmp_path):
    """A basis point costs 25,000. Asking about Q-2 too would save 30% x (50% x 20bp + 50% x 40bp), or 225,000."""
    unsure = (
        line(name, bp, status="indicative", firms=odds) for name, bp, odds in (("Q-1", 80, "50%"), ("Q-2", 60, "30%"))
    )
    case = world(tmp_path, request("REQ-1"), *unsure, line("Q-3", 100))
    why = scripted(case, [{"type": "enquire", "quote": "Q-1"}]).review()["moves"][0]["why"]
    assert "USD 225,000 more" in why and "It turns on whether Q-1 is made firm: 50% x" in why
    assert "for the better one, which turns on whether Q-2 is made firm." in why
