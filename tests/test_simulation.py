import random
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from engine.funding.documents import Enquiry, Risk
from tests.engine.funding.cases import LIQUIDITY, RELIEF, REQUEST, approval, opinion
from tests.simulation import MOVES, SCENARIOS, Walk, walk
from tests.support import case_file, sizes

pytestmark = pytest.mark.sampled


@pytest.mark.parametrize("seed", range(len(SCENARIOS)), ids=[Path(each).stem for each in SCENARIOS])
def test_random_play_keeps_every_invariant(seed):
    outcomes = walk(seed, most_steps=120)
    assert outcomes["rejected"]


@pytest.mark.long
def test_random_play_among_unknowns_makes_enquiries_and_meets_both_outcomes():
    unseen = {"happened", "passed", "answered"}
    for seed in range(6):
        walker = Walk(random.Random(seed), SCENARIOS[-1], seed=seed)
        while not walker.state.finished:
            walker.step(walker.rng.choice(["sound", "random", "random", "random", "mutated", "hint", "review"]))
        walker.restart()
        unseen -= {each.status for each in (*walker.state.book.every(Risk), *walker.state.book.every(Enquiry))}
        if not unseen:
            break
    assert not unseen


class AnyBatches(RuleBasedStateMachine):
    """After any sequence: the journal balances, title is conserved, rejection changes nothing, replay agrees."""

    @initialize(body=st.sampled_from([LIQUIDITY, RELIEF + opinion(), REQUEST + approval()]))
    def start(self, body):
        self.folder = tempfile.TemporaryDirectory()
        self.walk = Walk(random.Random(0), case_file(Path(self.folder.name), body, days=8))

    @rule(move=st.sampled_from(["random"] * 6 + list(MOVES)), seed=st.integers(0, 10**6))
    def submit(self, move, seed):
        self.walk.rng.seed(seed)
        self.walk.step(move)

    @invariant()
    def the_book_is_sound(self):
        self.walk.check_book()

    def teardown(self):
        if hasattr(self, "walk"):
            self.walk.check_replay()
            self.folder.cleanup()


@sizes(8, 30)
def test_any_batches(size):
    run_state_machine_as_test(AnyBatches, settings=settings(max_examples=size, stateful_step_count=40))
