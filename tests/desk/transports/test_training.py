"""`DeskEnv`, used as TRL's trainer uses it."""

import inspect
import json

import pytest

import desk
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
