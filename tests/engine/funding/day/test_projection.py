"""Looking ahead gives the same morning from a packet, from the real book and in live play."""

import pytest

import desk
from engine.core.batches.intake import parse_batch
from engine.domains import book_of
from engine.funding.day.projection import project
from engine.funding.domain import FUNDING
from scenarios.agents import AGENTS
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import shipped_ids
from scenarios.runs.run import play_of
from tests.engine.funding.cases import ASK, LIQUIDITY, REQUEST, finance, pay
from tests.support import Table, case_file

FUNDING_CASES = [name for name in shipped_ids() if load(name).draw()["kind"] == "desk"]
DRAW = {"type": "draw_facility", "quote": "Q-1@1", "amount": "30m"}
REPO = {"type": "allocate_repo", "quote": "Q-2@1", "lots": ["LOT-2"]}


def parsed(*actions):
    return parse_batch({"parent": "-", "actions": list(actions)}, FUNDING).actions


def balances(book):
    return {account: amount for account, amount in book.balances.items() if amount}


# A packet leaves these out: the running results, and the dates of a rule extract that is plainly in force.
NOT_IN_A_PACKET = {"statement": ("results",), "rule": ("published", "in_force")}


def fields(documents):
    return {
        each.id: {name: value for name, value in each.fields.items() if name not in NOT_IN_A_PACKET.get(each.kind, ())}
        for each in documents
    }


class Watched:
    """A session that keeps, for each day, the packet, the real book and the actions that were accepted."""

    def __init__(self, run):
        self._session, self._play, self.days = run.session, play_of(run), []

    def __getattr__(self, name):
        return getattr(self._session, name)

    def submit(self, batch):
        packet, book = self._session.packet(), self._play.state.book.copy()
        result = self._session.submit(batch)
        if result["status"] != "rejected" and batch.get("actions"):
            self.days.append((packet, book, parsed(*batch["actions"])))
        return result


@pytest.mark.parametrize("seed", [None, 3])
@pytest.mark.parametrize("name", FUNDING_CASES)
@pytest.mark.sampled
def test_a_book_rebuilt_from_a_protected_packet_rolls_forward_as_the_real_one_does(name, seed):
    watched = Watched(desk.start(name, seed=seed, protected=True))
    AGENTS["reference"].play(watched)
    assert len(watched.days) == watched.packet()["checkpoints"]
    for packet, book, actions in watched.days:
        real, rebuilt = (project(each, actions) for each in (book, book_of(packet)))
        day = packet["checkpoint"]
        assert (day, rebuilt.problems, rebuilt.stopped) == (day, [], real.stopped)
        assert (day, balances(rebuilt.tomorrow)) == (day, balances(real.tomorrow))
        assert (day, fields(FUNDING.on_desk(rebuilt.tomorrow))) == (day, fields(FUNDING.on_desk(real.tomorrow)))


@pytest.mark.parametrize(
    ("body", "actions"), [(REQUEST, [finance("Q-2@1")]), (LIQUIDITY, [DRAW, REPO, pay("OB-1")])], ids=["loan", "cash"]
)
def test_a_projection_agrees_with_live_play_on_days_without_news(tmp_path, body, actions):
    """Six days take in a settlement, an overdue debt and a weekend. The next day's questions are news."""
    table = Table(case_file(tmp_path, body, days=6))
    for batch in (actions, *[[{"type": "hold"}]] * 4):
        expected = project(play_of(table.run).state.book, parsed(*batch)).tomorrow
        assert table.send(*batch)["status"] == "accepted"
        live = play_of(table.run).state.book
        assert (expected.clock, expected.checkpoint, balances(expected)) == (
            live.clock,
            live.checkpoint,
            balances(live),
        )
        foreseen, found = (
            fields(each for each in book.documents.values() if each.kind != "panel") for book in (expected, live)
        )
        assert foreseen == found


@pytest.mark.parametrize(
    ("day", "actions", "refused", "stopped"),
    [(1, [], [], False), (1, [DRAW, REPO], [], False), (1, [pay("OB-1")], ["no_cash"], False), (2, [DRAW], [], True)],
)
def test_a_projection_changes_nothing_in_the_book_that_it_is_given(tmp_path, day, actions, refused, stopped):
    def contents(book):
        return repr(
            (book.clock, book.checkpoint, book.balances, fields(book.documents.values()), FUNDING.on_desk(book))
        )

    table = Table(case_file(tmp_path, LIQUIDITY))
    if day == 2:
        table.hold()
    book = play_of(table.run).state.book
    before = contents(book), book.state_hash()
    found = project(book, parsed(*actions))
    assert ([each.code for each in found.problems], found.stopped) == (refused, stopped)
    assert (contents(book), book.state_hash()) == before


def test_an_answer_is_news_so_none_comes_in_a_projection(tmp_path):
    table = Table(case_file(tmp_path, REQUEST))
    assert project(table.book, parsed(ASK)).tomorrow["ESC-1.1"].status == "pending"
    table.send(ASK)
    assert table.fields("ESC-1.1")["status"] == "answered"
