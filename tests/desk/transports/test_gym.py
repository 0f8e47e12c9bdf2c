"""The Gymnasium environment, under Gymnasium's own checker and vector envs."""

import json
import warnings

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import desk
import desk.gym
from tests.benchmarks.episode import recorded

HOLD = [{"type": "hold"}]


def make(scenario="late-approval", **options):
    return gymnasium.make("FundingDesk-v0", scenario=scenario, **options)


def hold(observation):
    return json.dumps({"parent": json.loads(observation)["state_hash"], "actions": HOLD})


def test_check_env_finds_nothing_to_warn_of():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make("FundingDesk-v0").unwrapped)


def test_a_seed_is_the_desks_seed_and_the_default_is_protected():
    observation, info = gymnasium.make("FundingDesk-v0").reset(seed=7)
    assert json.loads(observation) == desk.start("practice", seed=7, protected=True).session.packet() | {"reply": None}
    assert set(info) == {"state_hash", "checkpoint", "finished"}


def test_unseeded_resets_differ_and_follow_from_the_first_seed():
    def hashes(env):
        return [env.reset(seed=seed)[1]["state_hash"] for seed in (3, None, None)]

    assert hashes(make()) == hashes(make())
    assert len(set(hashes(make()))) == 3


def test_a_key_changes_the_draw(tmp_path):
    (tmp_path / "key").write_text("0123456789abcdef" * 2)
    keyed = desk.start("late-approval", seed=7, key_file=tmp_path / "key").session.packet()["state_hash"]
    assert make(key_file=tmp_path / "key").reset(seed=7)[1]["state_hash"] == keyed
    assert make().reset(seed=7)[1]["state_hash"] != keyed


def test_the_reports_reward_is_paid_once_at_the_claim():
    env = make()
    env.reset(seed=2)
    *earlier, (_, reward, terminated, truncated, info) = [
        env.step(each) for each in recorded("late-approval", seed=2).batches
    ]
    assert {step[1:4] for step in earlier} == {(0.0, False, False)}
    assert (terminated, truncated, info["report"]["qualified"]) == (True, False, True)
    assert reward == pytest.approx(info["report"]["score"] / 100, abs=0.001)
    assert "trusted" in info["report"]["exposure"]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step("{}")


def test_random_actions_end_the_episode_with_nothing():
    env = make()
    env.reset(seed=1)
    env.action_space.seed(1)
    steps = [env.step(env.action_space.sample()) for _ in range(25 + 3)]
    assert [step[2] for step in steps] == [False] * 27 + [True]
    assert (steps[-1][1], steps[-1][4]["report"]["score"]) == (0.0, None)
    assert all(env.observation_space.contains(step[0]) for step in steps[:2])


def test_endless_reading_is_cut_short_day_by_day():
    env = make(steps_a_day=3)
    observation, _ = env.reset(seed=1)
    actions = [{"op": "notes"}] * 2 + [hold(observation)] + [{"op": "notes"}] * 3
    assert [env.step(action)[2:4] for action in actions] == [(False, False)] * 5 + [(False, True)]


def test_options_last_for_one_episode():
    env = make()
    assert json.loads(env.reset(options={"scenario": "fac-6105"})[0])["kind"] == "booking"
    assert json.loads(env.reset()[0])["kind"] == "desk"
    with pytest.raises(desk.DeskError, match="Did you mean 'twin'"):
        env.reset(options={"twim": "refused"})


@pytest.mark.parametrize("shared_memory", [True, False])
def test_an_async_vector_env_plays_to_the_end_and_starts_again(shared_memory):
    settings = {"vector_kwargs": {"shared_memory": shared_memory}, "scenario": "late-approval"}
    envs = gymnasium.make_vec("FundingDesk-v0", num_envs=2, vectorization_mode="async", **settings)
    try:
        first, _ = envs.reset(seed=[4, 5])
        plays = [[json.dumps(batch) for batch in recorded("late-approval", seed=seed).batches] for seed in (4, 5)]
        for batches in zip(*plays, strict=True):
            _, rewards, terminated, _, info = envs.step(batches)
        assert (terminated.all(), info["report"]["qualified"].all(), min(rewards) >= 0.8) == (True, True, True)
        again = envs.step(("", ""))[0]
    finally:
        envs.close()
    assert list(first) == [make().reset(seed=seed)[0] for seed in (4, 5)]
    assert [json.loads(each)["checkpoint"] for each in again] == [1, 1]
