"""An action that the screens have never heard of gets a form, a ticket and a line in the draft."""

from typing import Annotated, ClassVar, Literal

import pytest

from engine.booking.terms import Date, Rate
from engine.core.batches.models import Amount, IdOf, IdsOf, Model, Names, Text
from engine.domains import domain_of
from engine.funding.actions.liquidity import DrawFacility
from engine.funding.documents import Account, FundingQuote
from scenarios.runs.run import resume
from screens.open_run.run import OpenRun
from tests.screens.driving import asynchronous, seated, small_run
from tests.screens.keying import fill, point_at


class Instalment(Model):
    on: Date
    part: Amount


class ArrangeLadder(DrawFacility):
    """Borrow in steps. It takes its effects from a drawing, and has a field of every sort."""

    type: Literal["arrange_ladder"] = "arrange_ladder"
    into: Annotated[IdOf[Account], Names.of(Account)]
    beside: Annotated[IdsOf[FundingQuote], Names.of(FundingQuote, versioned=True)]
    ceiling: Amount
    rate: Rate
    until: Date
    notice: int
    rolls: bool
    style: Literal["even_steps", "one_step"]
    steps: tuple[Amount, ...]
    instalments: tuple[Instalment, ...]
    reference: Text

    comes_with: ClassVar[dict[str, str]] = {"quote_executable": "quote"}


TYPED = {
    "quote": "Q-3",
    "amount": "2m",
    "into": "ACC-1",
    "beside": ["Q-2"],
    "ceiling": "2 * 2.5m",
    "rate": "75bp",
    "until": "15 mar 2027",
    "notice": "3",
    "rolls": "no",
    "style": "even_steps",
    "steps": "2,000,000; 1500k",
    "instalments": [{"on": "2027-02-01", "part": "1m"}],
    "reference": "ann_lee@desk",
}
SENT = {
    "type": "arrange_ladder",
    "quote": "Q-3@1",
    "amount": "2000000.00",
    "into": "ACC-1",
    "beside": ["Q-2@1"],
    "ceiling": "5000000.00",
    "rate": "0.0075",
    "until": "2027-03-15",
    "notice": 3,
    "rolls": False,
    "style": "even_steps",
    "steps": ["2000000.00", "1500000.00"],
    "instalments": [{"on": "2027-02-01", "part": "1000000.00"}],
    "reference": "ann_lee@desk",
}


@pytest.fixture
def run(monkeypatch, tmp_path):
    run = small_run(path=tmp_path / "run.desk")
    OpenRun(run)  # The first packet caches the guide, which must not go on to list this action in other tests.
    monkeypatch.setitem(domain_of("desk").actions, "arrange_ladder", ArrangeLadder)
    return run


@asynchronous
async def test_it_is_filled_in_shown_saved_edited_without_loss_and_sent(run):
    async with seated(run) as person:
        await point_at(person, "Q-3")
        await person.press("enter")
        await person.choose("arrange_ladder")
        await fill(person, TYPED)
        assert person.saved["actions"] == [SENT]
        line = "Q-3, 2m, ACC-1, Q-2, 5m, 75bp, 15 Mar 2027, 3, no, even steps, 2m; 1.5m, 1 Feb 2027 1m, ann_lee@desk"
        assert f"1 Arrange ladder {line}" in await person.reads()
    async with seated(resume(run.path)) as person:
        await person.press("6", "enter")
        assert person.at == "ActionForm"
        await person.press("ctrl+s")
        assert person.at == "PlayScreen"
        assert person.saved["actions"] == [SENT]
        await person.press("s", "enter")
        assert "✓ Accepted" in await person.reads()
