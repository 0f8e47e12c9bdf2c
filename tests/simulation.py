"""A seeded simulator: sound, random, malformed and repeated batches, with restarts, forks, reviews and hints.

python -m tests.simulation --steps 1000000      # the long run
python -m tests.simulation --only 4711          # replay one walk from its seed
"""

import argparse
import copy
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import desk
from engine.core.batches.intake import parse_batch
from engine.core.batches.models import Names
from engine.core.values import cents
from engine.funding.day.projection import project
from engine.funding.documents import Account, Deposit, Lot, Mandate, Obligation, Risk
from scenarios.agents import AGENTS
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import shipped_ids
from scenarios.runs.run import play_of
from tests.garbage import spare_the_collector
from tests.plans import remembering_plans

MOVES = {"sound": 5, "random": 20, "mutated": 15, "junk": 15, "repeat": 40, "hold": 1}
# These send no batch.
ASIDES = {"restart": 0.3, "fork": 0.2, "review": 0.1, "hint": 0.2}
MOVES |= ASIDES
SCENARIOS = (*shipped_ids(), "open-1", "open-2", "open-3", str(Path(__file__).with_name("unknowns.yaml")))
JUNK = [None, "", "1,500", -1, 0, 1e30, "Q-1@99", "[/x]", [], {}, True, "1bn", "0.01", "holds", "2027-02-30"]


class _SentError(Exception):
    pass


class _Eavesdropper:
    """Stops an agent at its first submission, to learn what it would send."""

    def __init__(self, session):
        self.session = session

    def __getattr__(self, name):
        return getattr(self.session, name)

    def submit(self, batch):
        raise _SentError(batch)


class Walk:
    """One run under random play. Every step checks what must hold after any batch."""

    def __init__(self, rng, scenario, folder=None, **options):
        self.rng, self.folder, self.files = rng, folder, 0
        self.run = desk.start(scenario, path=self._new_path(), submissions_a_day=None, **options)
        self.accepted = []
        self._sound = ("", None)
        self._titles = {}

    def _new_path(self):
        self.files += 1
        return self.folder and self.folder / f"{self.files}.desk"

    @property
    def state(self):
        return play_of(self.run).state

    def step(self, move):
        if move in ASIDES:
            getattr(self, move)()
            return move
        state = self.state
        before = (state.state_hash, dict(state.book.balances), dict(state.book.documents))
        repeated = move == "repeat" and self.accepted
        batch, first = self.rng.choice(self.accepted) if repeated else (getattr(self, move)(), None)
        result = self.run.session.submit(batch)
        state = self.state
        assert result["state_hash"] == state.state_hash
        if repeated:
            assert (result["status"], result["receipts"]) == ("duplicate", first["receipts"])
        if result["status"] in ("accepted", "stopped"):
            self.accepted.append((batch, result))
            self.check_book()
        elif result["status"] != "recorded" or not batch.get("claim"):
            assert (state.state_hash, state.book.balances, state.book.documents) == before
        assert bool(result["errors"]) == (result["status"] == "rejected")
        return result["status"]

    def check_book(self):
        book = self.state.book
        assert book.state_hash() == self.state.state_hash
        assert sum(book.balances.values()) == 0
        for account in book.live(Account):
            assert 0 <= account.balance == book.balances.get(f"Assets:Cash:{account.id}", 0)
        lots = {lot.id: (lot.face, lot["title_holder"]) for lot in book.every(Lot)}
        for name, (face, holder) in self._titles.items():
            assert lots[name][0] <= face
            assert lots[name][1] == holder or holder == book.only(Mandate)["entity"] or book[name].superseded
        self._titles = lots
        carried = sum(lot.carrying for lot in book.every(Lot) if lot["recognised"])
        assert carried == book.balances.get("Assets:Securities", 0)
        pledged = [name for each in book.live(Obligation) if each.face is None for name in each.lots]
        for lot in book.live(Lot):
            parts = [each for each in book.live(Obligation) if each.face is not None and lot.id in each.lots]
            with_central_bank = sum(each.face for each in parts if book[each.under].kind == "central_bank_quote")
            assert with_central_bank <= lot.lodged <= lot.face - lot.pledged
            assert sum(each.face for each in parts) - with_central_bank == lot.pledged
        assert sum(each.balance for each in book.live(Deposit)) == -book.balances.get("Liabilities:Deposits", 0)
        assert all(risk.closed == (risk.known_on <= book.today) for risk in book.every(Risk))
        assert sorted(pledged) == sorted(lot.id for lot in book.live(Lot) if lot["state"] == "pledged")

    def check_replay(self):
        *_, last = play_of(self.run).days()
        assert last.closing.state_hash() == self.state.state_hash
        assert self.run.verify().problems == ()
        report = self.run.grade()
        assert 0 <= report.reward <= 1
        assert 0 <= report.correctness <= 100
        if cost := report.cost:
            assert cents(cost["paid"]) == sum(cents(cost[each]) for each in ("benchmark", "waste", "luck"))

    def sound(self):
        if self._sound[0] != self.state.state_hash or self.state.finished:
            try:
                AGENTS["reference"].play(_Eavesdropper(self.run.session))
                self._sound = (self.state.state_hash, self.hold())
            except _SentError as sent:
                self._sound = (self.state.state_hash, sent.args[0])
        return self._sound[1]

    def hold(self):
        return {"parent": self.state.state_hash, "actions": [{"type": "hold"}]}

    repeat = hold  # Until there is something to repeat.

    def random(self):
        return {"parent": self.state.state_hash, "actions": [self._action() for _ in range(self.rng.randint(1, 3))]}

    def _action(self):
        rng, play = self.rng, play_of(self.run)
        name, model = rng.choice(list(play.domain.actions.items()))
        action = {"type": name}
        for field, info in model.model_fields.items():
            names = next((each for each in info.metadata if isinstance(each, Names)), None)
            if field == "type" or (not info.is_required() and rng.random() < 0.5):
                continue
            if names:
                fitting = [
                    each for each in self.state.book.documents.values() if not names.kinds or each.is_a(*names.kinds)
                ]
                action[field] = rng.choice(fitting).reference if fitting else "X-1"
            elif field == "tenor":
                action[field] = rng.choice(["overnight", "1w", "1m", "3m"])
            elif field == "because":
                action[field] = rng.choice(list(play.domain.relations))
            else:
                action[field] = f"{rng.choice([0.01, 1, 5, 20, 150])}m"
        return action

    def mutated(self):
        """The sound batch with one value dropped, doubled or replaced."""
        batch = copy.deepcopy(self.sound())
        holder = batch
        while True:
            key = self.rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (holder[key] and isinstance(holder[key], dict | list) and self.rng.random() < 0.85):
                break
            holder = holder[key]
        chance = self.rng.random()
        if chance < 0.2:
            del holder[key]
        elif chance < 0.4 and isinstance(holder, list):
            holder.append(holder[key])
        else:
            holder[key] = self.rng.choice(JUNK + self.rng.sample(sorted(self.state.book.documents), 3))
        return batch

    def junk(self):
        key = self.rng.choice(["parent", "actions", "answers", "conclusions", "claim", "other"])
        return {"parent": "0" * 64, key: self.rng.choice(JUNK)}

    def restart(self):
        if self.folder:
            packet = self.run.session.packet()
            self.run = desk.resume(self.run.path)
            assert self.run.session.packet() == packet
        self.check_replay()

    def review(self):
        before = self.state.state_hash
        if self.state.claimed or not self.state.header.protected:
            review = self.run.review()
            assert all(float(move["loss"]) >= 0 and move["why"] for move in review.moves)
            verdicts = {move["verdict"] for move in review.moves}
            # A trifling loss is no turning point, so a run that is only costly may have one or not.
            if verdicts <= {"sound"} or verdicts - {"sound", "costly"}:
                assert (review.turning_point is None) == (verdicts <= {"sound"})
        assert self.state.state_hash == before

    def hint(self):
        """Whatever has gone before, the planner's move is one that the bank's controls let through."""
        state = self.state
        if state.draw["kind"] == "desk" and not (state.header.protected or state.finished):
            play = play_of(self.run)
            batch = parse_batch({"parent": "-", "actions": play.hint()["actions"]}, play.domain)
            assert project(state.book, batch.actions).problems == []
            assert self.state.state_hash == state.state_hash

    def fork(self):
        day = self.rng.randint(1, self.state.book.checkpoint)
        morning = next(each for each in play_of(self.run).days() if each.checkpoint == day).opening
        self.run, self.accepted, self._titles = self.run.fork(day, self._new_path()), [], {}
        assert self.state.state_hash == morning.state_hash()


def walk(seed, most_steps=600):
    """One walk, wholly decided by its seed. Returns how many steps ended in each way."""
    rng, outcomes = random.Random(seed), Counter()
    scenario = SCENARIOS[seed % len(SCENARIOS)]
    options = {"seed": rng.choice([None, seed]), "twin": rng.choice([None, *load(scenario).twins])}
    with tempfile.TemporaryDirectory() as folder, remembering_plans():
        walker = Walk(
            rng, scenario, Path(folder) if rng.random() < 0.1 else None, protected=rng.random() < 0.5, **options
        )
        try:
            for move in rng.choices(list(MOVES), list(MOVES.values()), k=most_steps):
                outcomes[walker.step(move)] += 1
                if walker.state.claimed:
                    break
            walker.restart()
        except Exception as error:
            error.add_note(f"On {scenario}. Replay it with: python -m tests.simulation --only {seed}")
            raise
    return outcomes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0, help="the first walk's seed")
    parser.add_argument("--only", type=int, help="one walk's seed")
    options = parser.parse_args()
    spare_the_collector()
    total, seed, started = Counter(), options.first if options.only is None else options.only, time.monotonic()
    while total.total() < (options.steps if options.only is None else 1):
        total += walk(seed)
        seed += 1
    print(f"{total.total()} steps to seed {seed - 1} in {time.monotonic() - started:.0f} s: {dict(total)}")
