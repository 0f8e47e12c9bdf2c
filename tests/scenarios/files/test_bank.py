"""A case in another bank's name and currency."""

import json
import re
from importlib import import_module

import pytest

import desk
from desk.cli.runs import FORMATS
from desk.printing.review import review_lines
from scenarios.files.source import ScenarioError
from scenarios.runs.run import play_of
from tests.support import played
from tests.worlds import annex, bid, bill, bonds, facility, line, repo, request, swap_papers, world

LINDHAVEN = {"bank": "Lindhaven Bank", "currency": "eur"}
AS_SHIPPED = re.compile(r".{0,40}(?:usd|meridian|dollar).{0,20}", re.IGNORECASE)


def busy_world(folder, **rest):
    papers = [request("REQ-1"), line("Q-1", 90, fee="10bp"), line("Q-2", 200), bill("OB-1", "30m", 2)]
    papers += [facility("Q-3", "9%", "5m"), bonds("LOT-1", "40m"), repo("Q-4"), bid("Q-5", "LOT-1", "97")]
    return world(folder, *papers, *swap_papers(), annex(), **LINDHAVEN, **rest)


@pytest.mark.parametrize("agent", ["reference", "always-dearest", "hold-only"])
def test_nothing_that_a_run_shows_says_meridian_or_dollars(tmp_path, agent):
    path = busy_world(tmp_path)
    session = desk.start(path).session
    packet = session.packet()
    names = [
        each["id"] for section in ("requests", "quotes", "approvals", "documents", "ledger") for each in packet[section]
    ]
    shown = [packet, session.read("hint"), *map(session.read, names)]
    run = played(path, agent)
    play = play_of(run)
    shown += [run.grade().to_dict(), *review_lines(run.review(), play), session.read("working")]
    shown += [import_module(f"desk.exports.{each}").render(play) for each in FORMATS]
    text = json.dumps(shown)
    assert AS_SHIPPED.findall(text) == []
    assert "EUR 50m" in text and "Lindhaven Bank's balance sheet" in text
    assert (packet["bank"], packet["currency"], run.grade().currency) == ("Lindhaven Bank", "EUR", "EUR")


def test_an_authors_own_words_are_left_alone(tmp_path):
    memo = {"id": "MEMO-1", "kind": "memo", "author": "Treasurer", "says": "Meridian is short of USD."}
    session = desk.start(world(tmp_path, memo, **LINDHAVEN)).session
    assert session.read("MEMO-1")["text"] == ["Treasurer writes: Meridian is short of USD."]
    assert session.read("CV-1")["title"] == "EUR OIS"


def test_the_books_have_one_currency(tmp_path):
    foreign = line("Q-1", 90, currency="GBP", usd_per_unit="1.3")
    with pytest.raises(ScenarioError, match="kept in EUR alone"):
        desk.start(world(tmp_path, foreign, **LINDHAVEN))
    with pytest.raises(ScenarioError, match="currency: 'euros' is not a three-letter"):
        desk.start(world(tmp_path, currency="euros"))
