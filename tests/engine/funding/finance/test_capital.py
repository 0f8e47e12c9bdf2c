"""When capital is used and freed."""

from engine.funding.finance import capital
from tests import worlds
from tests.support import Table


def test_capital_moves_on_the_day_that_a_trade_is_agreed_as_a_limit_says(tmp_path):
    lot = worlds.bonds("LOT-1", "40m") | {"asset_class": "corporate", "rating": "BB"}
    papers = worlds.request("REQ-1", day=4), worlds.line("Q-1", 80, settlement="T+2 15:00")
    table = Table(
        worlds.world(tmp_path, *papers, lot, worlds.bid("Q-2", "LOT-1", "99", settlement="T+3 11:00"), length=4)
    )
    assert "from the day that it is agreed" in " ".join(table.session.read("LIM-MIN")["text"])
    needed = [capital.requirement(table.book)]
    for action in (worlds.fund("REQ-1", "Q-1"), {"type": "sell_asset", "quote": "Q-2@1", "lot": "LOT-1"}):
        table.do(action)
        needed.append(capital.requirement(table.book))
    # Neither has settled. The loan is 50m at 75% x 8%, and the lot 40m at 100% x 8%.
    assert needed == [3_200_000_00, 6_200_000_00, 3_000_000_00]
