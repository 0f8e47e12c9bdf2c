"""The treasury's families: the mandate binds, the odds decide how much to spend on it, and a person can win."""

import pytest

from engine.funding.actions.liquidity import AllocateRepo
from engine.funding.actions.payments import SettlePayable
from engine.funding.actions.treasury import LodgeCollateral
from engine.funding.finance import obligations
from scenarios.agents.policy import DeskPolicy
from scenarios.catalogue.lookup import load
from tests.scenarios.library.treasury_sweep import TREASURIES, agent_qualifies, qualifies

SEED = 4021
DRAWS = [(family, twin) for family in TREASURIES for twin in (None, *load(family).twins)]
# Each family's bad month runs by default.
SAMPLED = [
    pytest.param(*each, marks=[pytest.mark.long] * (each[1] not in ("run", "storm", "freeze"))) for each in DRAWS
]


@pytest.mark.parametrize(("family", "twin"), SAMPLED)
def test_the_reference_meets_every_matter(family, twin):
    assert agent_qualifies(family, SEED, twin, "reference")


@pytest.mark.long
@pytest.mark.parametrize("agent", ["optimist", "hoarder", "fixed-buffer"])
@pytest.mark.parametrize(("family", "twin"), DRAWS)
def test_a_desk_that_reads_no_odds_does_not_qualify(family, twin, agent):
    assert not agent_qualifies(family, SEED, twin, agent)


class InRoundNumbers(DeskPolicy):
    """The run, as a person might meet it with a pencil: by day, what is lodged and what is borrowed against."""

    def __init__(self):
        self.lodged = {3: {"LOT-3": "1.2bn", "LOT-1": "600m"}, 9: {"LOT-3": "1bn", "LOT-1": "900m"}}
        self.pledged = {
            5: [("Q-21", "LOT-1", "480m")],
            8: [("Q-21", "LOT-1", "1300m")],
            9: [("Q-31", "LOT-3", "1.2bn"), ("Q-31", "LOT-1", "600m")],
            15: [("Q-31", "LOT-3", "1bn"), ("Q-31", "LOT-1", "850m")],
        }

    def move(self, outlook):
        book, day = outlook.book, outlook.book.checkpoint
        lodged = self.lodged.get(day, {}).items()
        due = (each for each in obligations.owed(book) if each.due.day == book.today)
        return [
            *(LodgeCollateral(quote=book["Q-31"].reference, lot=lot, face=face) for lot, face in lodged),
            *(
                AllocateRepo(quote=book[q].reference, lots=(lot,), face=face)
                for q, lot, face in self.pledged.get(day, ())
            ),
            *(SettlePayable(obligation=each.id, account="ACC-1") for each in due),
        ]


@pytest.mark.long
def test_a_plan_in_round_numbers_is_good_enough():
    assert qualifies("deposit-run", None, "run", InRoundNumbers().play)
