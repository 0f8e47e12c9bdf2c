"""A small desk to write cases against, and shorthand for playing them."""

import json
import sqlite3
import textwrap
from contextlib import closing

import pytest

import desk
from engine.core.batches.batch import Need
from engine.core.batches.intake import parse_batch
from engine.core.grading.support import conclude
from engine.core.log.chain import as_stored, linked
from engine.domains import book_of, domain_of
from scenarios.agents import AGENTS
from scenarios.runs.run import play_of

HEAD = """
id: case
use: [meridian-book]
start: 2027-01-11
checkpoints: {days}
routine:
  - {{conclude: has_title, about: [LOT-1]}}
"""
# The routine question is not asked again while its answer stands, so a case that needs it twice must say so.
ASKED_TWICE = """
days:
  - {day: 1, panels: [{conclude: has_title, about: [LOT-1]}]}
  - {day: 2, panels: [{conclude: has_title, about: [LOT-1]}]}
"""


def sizes(sample, whole):
    """Gives a sweep its `size`: a sample by default, and the whole under `pytest -m long`."""
    return pytest.mark.parametrize("size", [sample, pytest.param(whole, marks=pytest.mark.long)])


def case_file(folder, body="", days=3):
    """The Meridian book (cash 40m, equity 180m, OIS 4%), from Monday 11 January 2027, plus `body`."""
    path = folder / f"case-{len(list(folder.glob('case-*')))}.yaml"
    path.write_text(HEAD.format(days=days) + textwrap.dedent(body), encoding="utf-8")
    return path


def played(scenario, agent="reference", **options):
    run = desk.start(scenario, **options)
    AGENTS[agent].play(run.session)
    return run


def stored_records(run):
    """The log as the JSON that is stored, which the caller may change."""
    return [json.loads(text) for text in play_of(run).store.texts()]


def rewrite_log(path, records):
    """Put these JSON records in place of a run file's log, under a chain that is whole."""
    rows = list(linked(map(as_stored, records)))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM log")
        database.executemany("INSERT INTO log VALUES (?, ?, ?)", [(n, *row) for n, row in enumerate(rows, 1)])
        database.execute("UPDATE head SET records = ?, chain = ?", (len(rows), rows[-1][1]))


class Table:
    """A run, with shorthand for a candidate's moves."""

    def __init__(self, scenario, **options):
        self.run = desk.start(scenario, **options)
        self.session = self.run.session

    @property
    def book(self):
        return book_of(self.session.packet())

    @property
    def hash(self):
        return self.session.packet()["state_hash"]

    def fields(self, name):
        return self.session.read(name)["fields"]

    def balance(self, account):
        return self.session.packet()["balances"].get(account, "0.00")

    def sound(self, relation, *subject):
        """A supported conclusion, for tests that are about something else."""
        return conclude(Need.of(relation, *subject), self.book, domain_of(self.session.packet()["kind"]))

    def send(self, *actions, **rest):
        return self.session.submit({"parent": self.hash, "actions": list(actions), **rest})

    def do(self, *actions, conclusions=(), **rest):
        """Send actions with the conclusions that they need. Any given here take their place."""
        domain = domain_of(self.session.packet()["kind"])
        batch = parse_batch({"parent": "-", "actions": list(actions)}, domain)
        book = self.book
        needed = [conclude(need, book, domain) for action in batch.actions for need in action.needs(book)]
        return self.send(*actions, conclusions=[*needed, *conclusions], **rest)

    def hold(self, days=1):
        for _ in range(days):
            result = self.send({"type": "hold"})
        return result

    def finish(self, claim=None):
        while not self.session.packet()["finished"]:
            self.hold()
        if claim:
            self.send(claim=claim)
        return self.run.grade()


def codes(result):
    return [(error["kind"], error["code"]) for error in result["errors"]]


def violations(report):
    return [each["code"] for each in report.violations]


def causes(report, checkpoint=None):
    return [each["cause"] for each in report.findings if checkpoint in (None, each["checkpoint"])]
