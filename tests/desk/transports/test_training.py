"""`DeskEnv`, used as TRL's trainer uses it."""

import inspect
import json

import gymnasium
import numpy as np
import pytest

import desk
import desk.gym
from desk.protocol.operations import OPERATIONS
from desk.training import DeskEnv
from tests.benchmarks.episode import Recorder


def test_its_tools_are_the_six_operations_with_each_argument_documented():
    methods = dict(inspect.getmembers(DeskEnv, inspect.isfunction))
    tools = {name for name in methods if not name.startswith("_")} - {"reset", "get_reward"}
    assert tools == set(OPERATIONS)
    for name in tools:
        arguments = list(inspect.signature(methods[name]).parameters)[1:]
        assert arguments == list(OPERATIONS[name].arguments)
        assert all(f"{each}: " in methods[name].__doc__ for each in arguments)


def test_a_row_draws_the_desk_and_the_report_gives_the_reward():
    run = desk.start("late-approval", seed=5, twin="prompt-answer", protected=True)
    desk.agent("always-dearest")(recorder := Recorder(run.session))
    env = DeskEnv()
    with pytest.raises(desk.DeskError, match="Call reset"):
        env.packet()
    for _ in range(2):
        env.reset(prompt=[], scenario="late-approval", seed=5, twin="prompt-answer")
        assert env.get_reward() == 0
        guides = 0
        for batch in recorder.batches:
            guides += "guide" in json.loads(env.packet())
            env.submit(json.dumps(batch))
        assert (guides, env.get_reward()) == (1, run.grade().reward)
    assert env.get_reward() > 0


def test_a_model_is_shown_each_receipt_once():
    run = desk.start("late-approval", seed=5, protected=True)
    desk.agent("reference")(recorder := Recorder(run.session))
    env, plain = DeskEnv(), desk.start("late-approval", seed=5, protected=True).session
    env.reset(prompt=[], scenario="late-approval", seed=5)
    shown, due = [], set()
    for batch in recorder.batches:
        replies = env.packet(), env.submit(json.dumps(batch))
        shown += (each["id"] for reply in replies for each in json.loads(reply)["receipts"])
        due.update(each["id"] for reply in (plain.packet(), plain.submit(batch)) for each in reply["receipts"])
    assert sorted(shown) == sorted(due)


def test_a_row_may_hold_a_numpy_seed_and_a_key_file(tmp_path):
    (key := tmp_path / "key").write_text("0123456789abcdef" * 2)
    env = DeskEnv("late-approval")
    for key_file in (key, None):
        env.reset(seed=np.int64(5), key_file=key_file)
        expected = desk.start("late-approval", seed=5, key_file=key_file, protected=True).session.packet()
        assert json.loads(env.packet())["state_hash"] == expected["state_hash"]


def test_gymnasium_takes_numpy_integers():
    def opening(number, numbers):
        env = gymnasium.make("FundingDesk-v1", levels=numbers([1]), start_day=number(2), steps_a_day=number(9))
        return env.reset(seed=number(7), options={"level": number(1), "start_day": number(1)})

    assert opening(np.int32, np.array) == opening(int, list)


def test_a_run_takes_a_numpy_seed_and_day():
    def forked(number):
        return desk.start("late-approval", seed=number(5)).fork(number(1)).grade().to_dict()

    assert forked(np.int64) == forked(int)
