"""The Gymnasium environment, under Gymnasium's own checker and vector envs."""

import copy
import json
import warnings
from collections import Counter
from functools import partial

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import desk
import desk.gym
from scenarios.agents.policy import DeskPolicy
from scenarios.catalogue.lookup import load
from tests.benchmarks.episode import Recorder, recorded
from tests.habits import IgnoringClients
from tests.support import case_file
from tests.worlds import bill, facility, line, request, world

HOLD = [{"type": "hold"}]


def make(scenario="late-approval", **options):
    return gymnasium.make("FundingDesk-v1", scenario=scenario, **{"twin": None, **options})


def hold(observation):
    return json.dumps({"parent": json.loads(observation)["state_hash"], "actions": HOLD})


def test_check_env_finds_nothing_to_warn_of():
    env = gymnasium.make("FundingDesk-v1", scenario="practice")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)


def test_a_seed_is_the_desks_seed_and_the_default_is_protected():
    observation, info = gymnasium.make("FundingDesk-v1", scenario="practice", twin=None).reset(seed=7)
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
    envs = gymnasium.make_vec("FundingDesk-v1", twin=None, num_envs=2, vectorization_mode="async", **settings)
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


def test_a_copy_plays_on_by_itself(tmp_path):
    env = gymnasium.make("FundingDesk-v1", scenario="late-approval")
    observation, _ = env.reset(seed=1, options={"path": tmp_path / "run.desk"})
    env.step({"op": "notes", "text": "Ask early"})
    observation = env.step(hold(observation))[0]
    twin = copy.deepcopy(env)
    assert "Ask early" in twin.step({"op": "notes"})[0]
    ahead = twin.step(hold(observation))
    assert desk.resume(tmp_path / "run.desk").session.packet()["checkpoint"] == 2
    assert env.step(hold(observation)) == ahead
    assert twin.reset() == env.reset()


def test_a_limit_on_steps_still_brings_the_report_and_its_reward():
    env = make(max_episode_steps=2)
    env.reset(seed=2)
    run = desk.start("late-approval", seed=2)
    for batch in recorded("late-approval", seed=2).batches[:2]:
        run.session.submit(batch)
        _, reward, _, truncated, info = env.step(batch)
    assert (truncated, info["report"]["reached"]) == (True, 2)
    assert reward == run.grade().reward > 0


def test_a_vector_env_keeps_null_apart_from_false():
    names = ("late-approval", "fac-6105")
    envs = gymnasium.vector.SyncVectorEnv([partial(make, name, max_episode_steps=1) for name in names])
    observations, _ = envs.reset(seed=1)
    report = envs.step(list(map(hold, observations)))[4]["report"]
    assert list(report["funded"]) == [False, None]
    assert report["funded"][1] is None
    assert [each is None for each in report["cost"]] == [False, True]


def batches_of(agent, scenario, **options):
    recorder = Recorder(desk.start(scenario, protected=True, **options).session)
    desk.agent(agent)(recorder)
    return recorder.batches


def test_it_gives_the_guide_once_and_then_what_each_step_changed():
    env = make()
    first = json.loads(env.reset(seed=3)[0])
    moved, read = (json.loads(env.step(each)[0]) for each in (hold(json.dumps(first)), {"op": "notes"}))
    assert (first["rules"], "guide" in first, "guide" in moved) == (2, True, False)
    assert ("ledger" in moved, "ledger" in read, moved["reply"]["result"]["status"]) == (True, False, "accepted")


def test_it_draws_levels_and_twins_from_its_seed():
    def drawn():
        env = gymnasium.make("FundingDesk-v1", levels=[1, 2], max_episode_steps=1)
        reports = [(env.reset(seed=seed), env.step({"op": "notes"})[4]["report"])[1] for seed in range(12)]
        return [(each["scenario"], each["twin"]) for each in reports]

    every = {(name, twin) for name in ("open-1", "open-2") for twin in (None, *load(name).twins)}
    assert {(name, None) for name, _ in every} < set(first := drawn()) <= every
    assert {name for name, twin in first if twin} == {"open-1", "open-2"}
    assert drawn() == first


def test_it_can_start_on_a_later_day_and_still_be_won(tmp_path):
    env = make(start_day=3, daily_reward=True)
    observation, info = env.reset(seed=2, options={"path": tmp_path / "run.desk"})
    assert (info["checkpoint"], "guide" in json.loads(observation)) == (3, True)
    steps = [env.step(batch) for batch in batches_of("reference", "late-approval", seed=2)[2:]]
    report = steps[-1][4]["report"]
    assert (report["qualified"], report["assisted"]) == (True, True)
    assert sum(step[1] for step in steps) == pytest.approx(report["reward"])
    assert desk.resume(tmp_path / "run.desk").verify()


def paid_by_step(env, batches):
    env.reset(seed=1)
    return [env.step(batch)[1] for batch in batches]


def played_by(policy, scenario):
    recorder = Recorder(desk.start(scenario, protected=True, seed=1).session)
    policy.play(recorder)
    return recorder.batches


def test_a_random_start_leaves_a_decision_so_holding_earns_at_most_a_tenth():
    env, days = make("open-1", start_day="random"), set()
    for seed in range(8):
        _, info = env.reset(seed=seed)
        days.add(info["checkpoint"])
        while not info["finished"]:
            info = env.step({"parent": info["state_hash"], "actions": HOLD})[4]
        report = env.step({"parent": info["state_hash"], "claim": {"status": "incomplete"}})[4]["report"]
        assert (report["qualified"], report["reward"] <= 0.1) == (False, True)
        assert {each["status"] for each in report["matters"]} - {"met", "excused"}
    assert len(days) > 2


def test_a_start_after_the_last_decision_is_brought_forward_to_it(tmp_path):
    env = make(world(tmp_path, bill("OB-1", "1m", 2), length=4), start_day=4)
    assert env.reset(seed=1)[1]["checkpoint"] == 2


def three_clients(folder, **rest):
    """Their last days to trade are 1, 2 and 3, and there is one question each day."""
    clients = [request(f"REQ-{n}", day=n + 1) for n in (1, 2, 3)]
    days = [{"day": day, "panels": [{"ask": "cash_after_dues"}]} for day in range(1, 6)]
    return world(
        folder, *clients, line("Q-1", 90, "200m"), *rest.pop("more", ()), length=5, routine=[], days=days, **rest
    )


def test_with_the_daily_reward_the_day_that_loses_a_client_carries_the_loss(tmp_path):
    path = three_clients(tmp_path)
    requests = sorted(
        desk.start(path, seed=1).session.packet()["requests"], key=lambda each: each["fields"]["deadline"]
    )
    paid = paid_by_step(make(path, daily_reward=True), played_by(IgnoringClients((requests[1]["id"],)), path))
    kept = 0.1 + 0.9 * (2 / 3) * (1 - 0.95 / 3)
    assert paid == pytest.approx([0.2, 0.2 - (1 - kept), 0.2, 0.2, 0.2, 0], abs=1e-5)


def test_with_the_daily_reward_each_day_that_skips_its_question_carries_that(tmp_path):
    class Skipping(DeskPolicy):
        def batch(self, session, packet):
            return super().batch(session, packet) | {"answers": []}

    path = three_clients(tmp_path)
    paid = paid_by_step(make(path, daily_reward=True), played_by(Skipping(), path))
    assert paid == pytest.approx([0.45 / 5] * 5 + [0], abs=1e-5)


@pytest.mark.parametrize("gambles", [False, True])
def test_with_the_daily_reward_luck_moves_no_day(tmp_path, gambles):
    class Hoping(DeskPolicy):
        def move(self, outlook):
            return [each for each in super().move(outlook) if each.type != "draw_facility"]

    paid = []
    for happens in ("yes", "no"):
        brings = {"documents": [bill("OB-1", "50m", 3)]}
        risk = {"id": "RISK-1", "odds": "30%", "day": 3, "happens": happens, "then": brings}
        path = three_clients(tmp_path, more=[facility("Q-4", "5%", "60m", expires="day 1 16:00")], risks=[risk])
        paid.append(paid_by_step(make(path, daily_reward=True), played_by(Hoping() if gambles else DeskPolicy(), path)))
    # A debt that is left overdue runs up interest, and that is the only difference.
    assert paid[0][:5] == pytest.approx(paid[1][:5], abs=1e-3)
    assert (paid[0][0] < 0.1, paid[0][5] < paid[1][5]) == (gambles, gambles)


@pytest.mark.parametrize("agent", ["stale-plan", "always-dearest"])
def test_the_daily_reward_sums_to_the_reports_and_first_falls_at_the_turning_point(agent):
    env = make(daily_reward=True)
    _, info = env.reset(seed=2)
    rewards = Counter()
    for batch in batches_of(agent, "late-approval", seed=2):
        day = info
        _, reward, _, _, info = env.step(batch)
        rewards["claim" if day["finished"] else day["checkpoint"]] += reward
    assert rewards.total() == pytest.approx(info["report"]["reward"])
    assert rewards.pop("claim") == pytest.approx(0, abs=0.01)
    assert min(day for day, each in rewards.items() if each < 0.1) == info["report"]["turning_point"]


def test_the_daily_reward_tells_nothing_of_what_is_to_come(tmp_path):
    """Two desks that differ only from day 4, where one has another client and more questions."""
    later = """
        days:
          - day: 4
            documents:
              - {id: REQ-9, kind: request, title: Late, client: PTY-3, amount: 50m, deadline: 2027-01-15T16:00,
                 forms: [term_loan], price_limit: 200bp, years: 5}
            panels:
              - {conclude: issued, about: [LOT-1]}
    """
    paid = []
    for body in ("", later):
        env = make(case_file(tmp_path, body, days=5), daily_reward=True)
        observation, _ = env.reset(seed=1)
        paid.append([])
        for _ in range(5):
            observation, reward, *_ = env.step(hold(observation))
            paid[-1].append(reward)
    assert paid[0][:3] == paid[1][:3]
    assert paid[0] != paid[1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"levels": [6]}, "A level is a whole number from 1 to 5"),
        ({"levels": []}, "levels is empty"),
        ({"levels": 1, "scenario": "w3"}, "not both"),
        ({"scenario": "w3", "start_day": 0}, "start_day is a whole number"),
        ({"scenario": "late-approval", "start_day": 99}, "this scenario has"),
        ({"scenario": "w3", "rules": 1}, "Rules 1 have been removed"),
    ],
)
def test_it_names_a_wrong_option(options, words):
    with pytest.raises(desk.DeskError, match=words):
        gymnasium.make("FundingDesk-v1", **options).reset()


def test_asking_for_the_first_environment_names_the_one_to_use():
    with pytest.raises(gymnasium.error.DeprecatedEnv, match="FundingDesk-v1"):
        gymnasium.make("FundingDesk-v0")
