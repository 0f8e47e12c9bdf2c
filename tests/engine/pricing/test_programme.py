import pytest

from engine.pricing.programme import Programme


def test_a_few_cents_short_beside_a_line_of_billions_is_still_solved():
    """The account is 34 cents short of repaying the small debt, and borrowing costs more than repaying saves."""
    programme = Programme()
    large, small, line = (programme.add_variable(cost, whole=False) for cost in (-173.09, -0.2, 3_111_111.54))
    programme.add_variable(1.0, whole=True)
    programme.add_row({line: 200_000_000_000, small: -4_001_813, large: -3_904_516_594}, least=-4_001_779)
    found = programme.without([])
    assert found.exact
    # A cent saves 0.2 / 4,001,813 on the small debt, which is more than 173.09 / 3,904,516,594 on the large one.
    assert found.values[:3] == pytest.approx([0, 4_001_779 / 4_001_813, 0], abs=1e-4)
