"""Every result that a book remembers, against working it out afresh."""

import pytest

import desk
from engine.core.book import Book
from scenarios.runs.run import play_of
from tests.support import played

CASES = [("practice", "reference"), ("margin-spiral", "alternative"), ("netting-gap", "random"), ("open-2", "greedy")]


def _outcome(scenario, agent):
    run = played(scenario, agent, seed=4)
    return play_of(run).store.texts(), run.grade().to_dict()


@pytest.mark.sampled
@pytest.mark.parametrize(("scenario", "agent"), CASES)
def test_a_run_is_the_same_with_nothing_remembered(scenario, agent, monkeypatch):
    with_caches = _outcome(scenario, agent)
    monkeypatch.setattr(Book, "remembered", lambda book, work, kinds, dated=True: work(book))
    monkeypatch.setattr(Book, "remembered_of", lambda book, work, document, kind: work(book, document))
    monkeypatch.setattr(Book, "versions", lambda book: {})
    assert _outcome(scenario, agent) == with_caches


class Watched(Book):
    """A book that notes which kinds of document are read from it, and has no balances to read."""

    def __init__(self, book):
        vars(self).update(vars(book.copy()), read=set())
        del self.balances

    def __getitem__(self, reference):
        self.read.add((found := super().__getitem__(reference)).kind)
        return found

    def live(self, kind):
        self.read.update(kind.kind_names)
        return super().live(kind)

    def live_named(self, *kinds):
        self.read.update(kinds)
        return super().live_named(*kinds)

    def every(self, kind):
        self.read.add(kind.kind)
        return super().every(kind)

    def only(self, kind):
        self.read.add(kind.kind)
        return super().only(kind)

    def remembered(self, work, kinds, dated=True):
        return work(self)

    def remembered_of(self, work, document, kind):
        return work(self, document)


@pytest.mark.parametrize("scenario", ["practice", "margin-spiral", "netting-gap", "inventory", "w3"])
def test_remembered_work_reads_only_the_kinds_that_it_lists(scenario, monkeypatch):
    checked = set()

    def watching(book, work, kinds, *documents):
        found = work(watched := Watched(book), *documents)
        assert watched.read <= set(kinds), work
        checked.add(work)
        return found

    monkeypatch.setattr(Book, "remembered", lambda book, work, kinds, dated=True: watching(book, work, kinds))
    monkeypatch.setattr(Book, "remembered_of", lambda book, work, each, kind: watching(book, work, [kind], each))
    desk.agent("reference")(desk.start(scenario).session)
    assert len(checked) >= 4
