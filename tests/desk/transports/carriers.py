"""Each transport behind its real client. A carrier lets a Python agent play a new run, and returns that run."""

import json
import os
import queue
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from subprocess import PIPE

import desk
from desk.agents import load_agent
from scenarios.runs.run import play_of
from tests.hosting import ask, shared_host

DESK = [sys.executable, "-m", "desk"]
PATIENCE_S = 120


class Remote:
    """A session whose operations are one function, `call(op, arguments)`."""

    def __init__(self, call):
        self._call = call

    def _do(self, op, **arguments):
        return self._call(op, {name: value for name, value in arguments.items() if value is not None})

    def packet(self, full=None, changes=None):
        return self._do("packet", full=full, changes=changes)

    def read(self, id):
        return self._do("read", id=id)

    def calculate(self, request):
        return self._do("calculate", request=request)

    def check(self, batch, format_only=None):
        return self._do("check", batch=batch, format_only=format_only)

    def submit(self, batch):
        return self._do("submit", batch=batch)

    def notes(self, text=None):
        return self._do("notes", text=text)


def opened(reply):
    """The session's own answer, out of the line protocol's envelope."""
    assert set(reply) == {"ok", "result" if reply["ok"] else "error"}
    return reply["result"] if reply["ok"] else {"error": reply["error"]}


def over_lines(requests, replies):
    def call(op, arguments):
        requests.write(json.dumps({"op": op, **arguments}).encode() + b"\n")
        requests.flush()
        return opened(json.loads(replies.readline()))

    return Remote(call)


def _started(folder, options):
    return desk.start(path=folder / "run.desk", **options)


def _opening(path):
    """The flag without which a server keeps a practice run's aids back."""
    return [] if play_of(desk.resume(path)).header.protected else ["--practice"]


def _loaded(agent, folder, **limits):
    """As `--agent file.py:callable` loads it. The file only passes the session on."""
    (folder / "relay.py").write_text("def play(session):\n    play.agent(session)\n")
    loaded = load_agent(f"{folder / 'relay.py'}:play", **limits)
    loaded.play.agent = agent
    return loaded


def by_callable(agent, folder, **options):
    run = _started(folder, options)
    _loaded(agent, folder, time_limit=PATIENCE_S)(run.session)
    return run


def by_app(agent, folder, **options):
    from screens.apps.launch import play_through_app

    run = _started(folder, options)
    play_through_app(run, _loaded(agent, folder), headless=True)
    return run


def by_serve(agent, folder, **options):
    run = _started(folder, options)
    with subprocess.Popen([*DESK, "serve", run.path, *_opening(run.path)], stdin=PIPE, stdout=PIPE) as server:
        agent(over_lines(server.stdin, server.stdout))
    assert server.returncode == 0
    return run


def complaints_when_abandoned(command, path, request):
    """The stderr of a server whose client sends one request, and leaves without reading the reply."""
    with subprocess.Popen([*DESK, command, path], stdin=PIPE, stdout=PIPE, stderr=PIPE) as server:
        server.stdout.close()
        server.stdin.write(json.dumps(request).encode() + b"\n")
        server.stdin.close()
        return server.stderr.read()


def by_exec(agent, folder, **options):
    """The program is a pair of `cat`s, which join its stdin and stdout to the agent here."""
    run = _started(folder, options)
    pipes = [folder / "requests", folder / "replies"]
    for pipe in pipes:
        os.mkfifo(pipe)
    command = shlex.join(["sh", "-c", 'exec 3<&0; cat <&3 >"$1" & cat "$0"', *map(str, pipes)])
    with ThreadPoolExecutor(1) as pool:
        hosting = pool.submit(load_agent(f"exec:{command}", time_limit=PATIENCE_S), run.session)
        with pipes[0].open("wb") as requests, pipes[1].open("rb") as replies:
            agent(over_lines(requests, replies))
        hosting.result()
    return run


@contextmanager
def mcp_connected(server, **settings):
    """The SDK's client, and a function that waits for one of its calls."""
    from anyio.from_thread import start_blocking_portal
    from mcp import Client

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, **settings)) as client:
        yield client, portal.call


@contextmanager
def mcp_client(path, *flags, **settings):
    """The same, on `desk mcp`."""
    from mcp import StdioServerParameters
    from mcp.client.stdio import stdio_client

    server = StdioServerParameters(command=DESK[0], args=[*DESK[1:], "mcp", str(path), *flags], env=dict(os.environ))
    with (
        path.with_suffix(".stderr").open("w") as log,
        mcp_connected(stdio_client(server, log), **settings) as connected,
    ):
        yield connected


def over_mcp(client, wait):
    def call(op, arguments):
        result = wait(client.call_tool, op, arguments)
        answer = json.loads(result.content[0].text)
        assert (result.structured_content, result.is_error) == (answer, "error" in answer)
        return answer

    return Remote(call)


def by_mcp(agent, folder, **options):
    run = _started(folder, options)
    with mcp_client(run.path, *_opening(run.path)) as (client, wait):
        agent(over_mcp(client, wait))
    return run


def over_http(url):
    return Remote(lambda op, arguments: opened(ask("POST", url, {"op": op, **arguments}).body))


def _hosted(protected, options):
    host = shared_host("--public-draws" if protected else "--practice")
    run = host.start(**options)
    return run.url, desk.resume(run.path)


def by_host(agent, folder, *, protected, **options):
    url, run = _hosted(protected, options)
    agent(over_http(url))
    return run


def by_host_mcp(agent, folder, *, protected, **options):
    url, run = _hosted(protected, options)
    with mcp_connected(f"{url}/mcp") as (client, wait):
        agent(over_mcp(client, wait))
    return run


def by_gym(agent, folder, *, seed=None, **options):
    import gymnasium

    env = gymnasium.make("desk.gym:FundingDesk-v1", **{"twin": None, **options})
    env.reset(seed=seed, options={"path": folder / "run.desk"})
    agent(Remote(lambda op, arguments: opened(json.loads(env.step(json.dumps({"op": op, **arguments}))[0])["reply"])))
    return desk.resume(folder / "run.desk")


def evaluated(outputs, folder, *, settings=None, **task_args):
    """Inspect's log of `mockllm`, whose replies come from `outputs(messages, tools)`.

    The draws are public unless a test says otherwise, so that batches can be recorded for them beforehand.
    """
    from inspect_ai import eval
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def generate(messages, tools, choice, config):
        said = outputs(messages, tools)
        if isinstance(said, str):
            said = ModelOutput.from_content("mockllm", said)
        elif isinstance(said, tuple):
            said = ModelOutput.for_tool_call("mockllm", *said)
        said.usage = ModelUsage()  # Or the mock downloads a tokenizer to count with.
        return said

    model = get_model("mockllm/model", custom_outputs=generate, memoize=False)
    chosen = {"log_dir": str(folder / "logs"), "display": "none", "log_realtime": False, **(settings or {})}
    task_args.setdefault("public_draws", "key_file" not in task_args)
    (log,) = eval("funding_desk", model=model, task_args=task_args, **chosen)
    return log


def tool_answer(message):
    return json.loads(message.error.message if message.error else message.text)


def inspected(agent, folder, **task_args):
    """Inspect's log of a mock model whose tool calls are the agent's operations."""
    calls, answers = queue.Queue(), queue.Queue()

    def call(op, arguments):
        calls.put((op, arguments))
        return answers.get(timeout=PATIENCE_S)

    def model(messages, tools):
        if messages[-1].role == "tool":
            answers.put(tool_answer(messages[-1]))
        return "I have nothing more to do." if playing.done() else calls.get(timeout=PATIENCE_S)

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(agent, Remote(call))
        playing.add_done_callback(lambda _: calls.put("I have nothing more to do."))
        log = evaluated(model, folder, **task_args)
        # After the claim the model is not called again, so its last answer is only in the log.
        last = log.samples[0].messages[-1] if log.samples else None
        answers.put(tool_answer(last) if last and last.role == "tool" else None)
        assert log.status == "success", log.error
        playing.result()
    return log


def by_inspect(agent, folder, *, seed=None, **options):
    assert seed in (None, 1), "the task plays seeds 1 to N"
    inspected(agent, folder, out=str(folder), seeds=seed, **options)
    (path,) = folder.glob("*.desk")
    return desk.resume(path)


CARRIERS = {
    "callable": by_callable,
    "serve": by_serve,
    "exec": by_exec,
    "mcp": by_mcp,
    "host": by_host,
    "host-mcp": by_host_mcp,
    "gym": by_gym,
    "inspect": by_inspect,
    "app": by_app,
}
