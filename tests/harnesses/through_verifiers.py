"""Install the project beside verifiers, and let `vf-eval` play a stand-in model through its subprocess runtime."""

import json
import os

import desk
from tests.harnesses.support import ROOT, installed, output_of
from tests.providers import KEY, MODEL, OpenAI, like_the_reference, serving

VERIFIERS = "verifiers==0.4.0"
CASE, TWINS, ROLLOUTS = "late-approval", (None, "prompt-answer"), 2


class _Streaming(OpenAI):
    def events(self, completion):
        (choice,) = completion["choices"]
        for index, call in enumerate(choice["message"].get("tool_calls", ())):
            call["index"] = index
        chunk = completion | {
            "object": "chat.completion.chunk",
            "choices": [{"delta": choice.pop("message"), **choice}],
        }
        yield f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"


def _sound():
    reply = like_the_reference(CASE, *TWINS)
    return lambda messages: "Done." if '"claimed":true' in messages[-1]["content"] else reply(messages)


def _traces(programs, folder, reply, *options):
    with serving(reply, _Streaming) as provider:
        command = (programs / "vf-eval", "funding-desk", "--env.taskset.scenario", CASE, *options)
        command += ("--env.agent.runtime.type", "subprocess", "--no-push", "--no-rich", "-o", folder / "outputs")
        command += ("-m", MODEL, "--client.base-url", provider.url, "--client.api-key-var", "LOCAL_API_KEY")
        folder.mkdir()
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        output_of(*command, cwd=folder, PATH=path, LOCAL_API_KEY=KEY, FUNDING_DESK_HOME=folder)
    offered = {tuple(tool["function"]["name"] for tool in request["tools"]) for request in provider.requests}
    (stored,) = folder.glob("outputs/*/traces.jsonl")
    traces = [trace for line in stored.read_text().splitlines() for trace in json.loads(line)["traces"]]
    assert all(trace["ok"] for trace in traces), [trace["errors"] for trace in traces]
    assert offered == {("packet", "read", "calculate", "check", "submit", "notes")}
    return traces


def _check_scores(trace, direct):
    expected = direct.grade()
    assert trace["info"]["report"]["state_hash"] == expected.state_hash
    assert (trace["rewards"]["reward"]["score"], trace["metrics"]["qualified"]) == (expected.reward, expected.qualified)
    for mode, occasions in expected.occasions.items():
        assert {name: trace["metrics"][f"{mode}_{name}"] for name in ("count", "failed")} == occasions
    return expected.reward


def check(scratch, environments, python):
    project = ("--reinstall-package", "funding-desk", f"{ROOT}[mcp]")
    programs = installed(environments / "verifiers", python, VERIFIERS, "uv", *project)

    options = (
        "--env.taskset.twins",
        "-r",
        ROLLOUTS,
        "--env.taskset.task.public-draws",
        "--env.taskset.task.out",
        "runs",
    )
    traces = _traces(programs, scratch / "sound", _sound(), *options)
    assert len(traces) == len(TWINS) * ROLLOUTS == len(list(scratch.glob("sound/runs/*.desk")))
    for trace in traces:
        direct = desk.start(CASE, twin=trace["task"]["data"].get("twin"), protected=True)
        desk.agent("reference")(direct.session)
        yield f"a sound model on {trace['task']['data']['name']} earns {_check_scores(trace, direct)}, as in process"

    (trace,) = _traces(programs, scratch / "idle", lambda messages: "I would rather not.", "--env.taskset.seeds", 1)
    direct = desk.start(CASE, seed=1, protected=True, key_file=scratch / "idle/secret.key")
    yield f"an idle model, on a draw that is keyed by default, earns {_check_scores(trace, direct)}, as in process"
