"""The Inspect task, played by `mockllm`."""

import json
import subprocess
import sys
from importlib.metadata import entry_points

import pytest
from inspect_ai.agent import react
from inspect_ai.model import ModelOutput
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import think

import desk
from desk.inspect import funding_desk
from scenarios.agents import AGENTS
from tests.benchmarks.episode import Recorder, recorded
from tests.desk.transports.carriers import evaluated, tool_answer
from tests.providers import strict_faults

KEY = "a-secret-key-that-must-stay-out-of-logs"
HOLD = [{"type": "hold"}]


def score_of(sample):
    return sample.scores["desk_grader"]


def in_turn(*replies):
    waiting = list(replies)
    return lambda messages, tools: waiting.pop(0) if waiting else "I give up."


def test_the_entry_point_names_the_task():
    (point,) = entry_points(group="inspect_ai", name="desk")
    assert point.load().funding_desk is funding_desk


@pytest.mark.long
def test_the_command_line_finds_the_task_through_the_entry_point(tmp_path):
    """In a process that has not imported this package, with a solver of the evaluator's choice."""
    command = [sys.executable, "-m", "inspect_ai._cli.main", "eval", "funding_desk", "--model", "none"]
    command += ["--solver", "use_tools", "-T", "scenario=late-approval,fac-6105", "--log-format", "json"]
    subprocess.run([*command, "--display", "none", "--log-dir", "logs"], cwd=tmp_path, check=True)
    (path,) = (tmp_path / "logs").glob("*.json")
    log = json.loads(path.read_text())
    assert (log["status"], {each["id"] for each in log["samples"]}) == ("success", {"late-approval", "fac-6105"})
    assert {each["scores"]["desk_grader"]["answer"] for each in log["samples"]} == {"not qualified"}


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """A keyed evaluation of a drill and its twin, by a model that knows the reference's batches for the first."""
    folder = tmp_path_factory.mktemp("inspect")
    (folder / "key").write_text(KEY)
    recorder = Recorder(desk.start("late-approval", seed=1, key_file=folder / "key", protected=True).session)
    AGENTS["reference"].play(recorder)
    shown = []

    def model(messages, tools):
        shown.append((messages, tools))
        if messages[-1].role != "tool" or messages[-1].function != "packet":
            return "packet", {}
        packet = tool_answer(messages[-1])
        known = recorder.batches[-1 if packet["finished"] else packet["checkpoint"] - 1]
        otherwise = {"claim": {"status": "complete"}} if packet["finished"] else {"actions": HOLD}
        strayed = known["parent"] != packet["state_hash"]
        return "submit", {"batch": {"parent": packet["state_hash"], **otherwise} if strayed else known}

    arguments = {"scenario": "late-approval", "seeds": 1, "twins": True, "key_file": str(folder / "key")}
    return (
        evaluated(model, folder, settings={"log_format": "json"}, out=str(folder / "runs"), **arguments),
        shown,
        folder,
    )


def test_a_routine_qualifies_on_its_own_draw_and_not_on_the_twin(twins):
    log, _, folder = twins
    verdicts = {
        each.id: (score_of(each).value["qualified"], score_of(each).metadata["stopped"]) for each in log.samples
    }
    assert verdicts == {"late-approval.1": (1, "claimed"), "late-approval.1.prompt-answer": (0, "claimed")}
    metrics = next(each.metrics for each in log.results.scores if each.name == "qualified")
    assert (metrics["mean"].value, metrics["twin_pair_rate"].value) == (0.5, 0.0)
    for sample in log.samples:
        (path,) = (folder / "runs").glob(f"*{sample.uuid}.desk")
        assert desk.resume(path).grade().to_dict() == score_of(sample).metadata["report"]


def test_the_model_is_told_no_secret_and_the_log_holds_no_key(twins):
    _, shown, folder = twins
    assert {tuple(tool.name for tool in tools) for _, tools in shown} == {
        ("packet", "read", "calculate", "check", "submit", "notes")
    }
    told = {message.text for messages, _ in shown for message in messages} | {repr(shown[0][1])}
    assert any('"mode":"protected"' in text for text in told)
    for secret in (KEY, "prompt-answer", "late-approval", '"seed"', '"twin"', '"lineage"', str(folder)):
        assert not any(secret in text for text in told)
    written = [path.read_bytes() for path in folder.rglob("*.*") if path.is_file()]
    assert len(written) >= 3
    assert not any(KEY.encode() in data or KEY.encode().hex().encode() in data for data in written)


def test_history_is_only_appended_to(twins):
    _, shown, _ = twins
    first_seen = {}
    for messages, _ in shown:
        assert all(first_seen.setdefault(each.id, each.text) == each.text for each in messages)
    assert tool_answer(max((messages for messages, _ in shown), key=len)[-1])["finished"]


def test_every_tool_is_offered_in_strict_form(twins):
    _, shown, _ = twins
    assert [strict_faults(tool.parameters.model_dump(exclude_none=True)) for tool in shown[0][1]] == [[]] * 6


def replaying(scenario):
    return in_turn(*(("submit", {"batch": json.dumps(batch)}) for batch in recorded(scenario).batches))


def test_a_sample_that_ends_in_an_error_scores_nothing_and_counts(tmp_path):
    batches = recorded("late-approval").batches
    starts = []

    def model(messages, tools):
        starts.extend([messages] * (len(messages) == 1))
        if len(starts) > 1 and len(messages) > 3:
            raise RuntimeError("The provider is down.")
        return "submit", {"batch": batches[len(messages) // 2]}

    settings = {"fail_on_error": False, "epochs": 4, "max_samples": 1}
    log = evaluated(model, tmp_path, settings=settings, scenario="late-approval")
    means = {each.name: each.metrics["mean"].value for each in log.results.scores}
    assert (means["qualified"], means["reward"]) == (0.25, 0.25)


def test_a_retry_plays_again_into_the_same_folder(tmp_path):
    replies, failures = replaying("late-approval"), [RuntimeError("The provider is down.")]

    def model(messages, tools):
        if failures:
            raise failures.pop()
        return replies(messages, tools)

    log = evaluated(model, tmp_path, settings={"retry_on_error": 1}, scenario="late-approval", out=str(tmp_path))
    (path,) = tmp_path.glob("*.desk")
    assert (score_of(log.samples[0]).answer, desk.resume(path).grade().qualified) == ("qualified", True)


def test_react_plays_with_its_own_prompt_and_tools(tmp_path):
    replies, shown = replaying("late-approval"), []

    def model(messages, tools):
        shown.append((messages[0].text, [tool.name for tool in tools]))
        return replies(messages, tools)

    solver = react(prompt="Be careful.", tools=[think()])
    (sample,) = evaluated(model, tmp_path, settings={"solver": solver}, scenario="late-approval").samples
    assert (score_of(sample).answer, score_of(sample).metadata["stopped"]) == ("qualified", "claimed")
    assert shown[0][0].startswith("Be careful.")
    assert shown[0][1] == ["think", "packet", "read", "calculate", "check", "submit", "notes"]


@pytest.mark.parametrize("settings", [{}, {"solver": react()}])
def test_replies_that_are_cut_off_are_counted_and_named(settings, tmp_path):
    def model(messages, tools):
        return ModelOutput.from_content("mockllm", "I would first", stop_reason="max_tokens")

    (sample,) = evaluated(model, tmp_path, settings=settings, scenario="late-approval").samples
    assert [score_of(sample).metadata[name] for name in ("stopped", "cut_off")] == ["max_tokens", 3]
    assert sum("was cut off" in each.text for each in sample.messages) == 2


def test_without_signposts_no_packet_lists_the_failed_premises(tmp_path):
    (sample,) = evaluated(in_turn(("packet", {})), tmp_path, scenario="late-approval", signposts=False).samples
    assert tool_answer(sample.messages[2]).keys() & {"state_hash", "failed_premises"} == {"state_hash"}


def test_a_solver_that_withholds_the_tools_is_told_so(tmp_path):
    solver = [use_tools([think()]), generate()]
    (sample,) = evaluated(in_turn(), tmp_path, settings={"solver": solver}, scenario="late-approval").samples
    assert "never offered the desk's tools" in score_of(sample).explanation


def test_the_pair_rate_counts_twins_won_together_with_their_base():
    from inspect_ai.scorer import SampleScore, Score

    from desk.inspect.scoring import twin_pair_rate

    won = {(1, None): 1, (1, "a"): 1, (1, "b"): 0, (2, None): 0, (2, "a"): 1, (2, "b"): 0}
    scores = [
        SampleScore(score=Score(value=value), sample_metadata={"scenario": "s", "seed": seed, "twin": twin})
        for (seed, twin), value in won.items()
    ]
    assert twin_pair_rate()(scores) == 1 / 4


def test_bad_tool_calls_are_answered_and_prose_ends_the_sample(tmp_path):
    notes = "n" * 40_000  # Well past the size at which Inspect cuts a tool's result short.
    calls = [("grade", {}), ("submit", {}), ("submit", {"batch": "hold"}), ("notes", {"text": notes})]
    (sample,) = evaluated(in_turn(*calls), tmp_path, scenario="late-approval").samples
    unknown, empty, junk, noted = (each for each in sample.messages if each.role == "tool")
    assert ("grade" in unknown.error.message, "batch" in empty.error.message) == (True, True)
    assert (tool_answer(junk)["status"], tool_answer(noted)) == ("rejected", {"notes": notes})
    assert sum("not a tool call" in each.text for each in sample.messages) == 2
    assert (score_of(sample).metadata["stopped"], score_of(sample).value["reward"]) == ("no_tool_calls", 0)


@pytest.mark.parametrize(("limits", "stopped"), [({}, "turn_limit"), ({"message_limit": 4}, None)])
def test_a_model_that_only_reads_is_stopped_and_still_scored(limits, stopped, tmp_path):
    log = evaluated(lambda *_: ("notes", {}), tmp_path, settings=limits, scenario="late-approval", turns_a_day=3)
    score = score_of(log.samples[0])
    assert (score.metadata["stopped"], score.answer) == (stopped, "not qualified")


def test_a_model_without_tools_qualifies_in_plain_text(tmp_path):
    batches = recorded("late-approval").batches
    replies = in_turn('{"op": "packet", "full": true}', *(f"Here:\n```json\n{json.dumps(b)}\n```" for b in batches))
    shown = []

    def model(messages, tools):
        shown.append(([each.role for each in messages], "".join(each.text for each in messages), tools))
        return replies(messages, tools)

    (sample,) = evaluated(model, tmp_path, scenario="late-approval", tools=False).samples
    assert score_of(sample).answer == "qualified"
    for (roles, text, tools), batch in zip(shown, [batches[0], *batches], strict=True):
        assert (roles, tools) == (["user", "assistant"] * (len(roles) // 2) + ["user"], [])
        assert f'"state_hash":"{batch["parent"]}"' in text
    assert [text.count('"guide"') for _, text, _ in (shown[0], shown[-1])] == [1, 2], "it asked for the second"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"scenario": "practise"}, "Did you mean 'practice'"),
        ({"seeds": 0}, "seeds is a whole number"),
        ({"protected": "nope"}, "protected is true or false"),
        ({"key_file": "nowhere.key"}, "cannot be opened"),
    ],
)
def test_a_wrong_argument_is_named_before_any_model_is_called(arguments, words):
    with pytest.raises(desk.DeskError, match=words):
        funding_desk(**arguments)
