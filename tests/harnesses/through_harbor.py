"""Package tasks, load them with Harbor's loader, and play them with `harbor run`."""

import json
import sys

import desk
from tests.harnesses.support import ROOT, installed, output_of

HARBOR = "harbor==0.25.0"
SCENARIOS = ("late-approval", "open-1")
LOAD = """
import sys
from harbor.models.task.task import Task
for folder in sys.argv[1:]:
    assert Task.is_valid_dir(folder)
    print(Task(folder).short_name)
"""
PLUGINS = "tests.harnesses.harbor_plugins"
LOOKER = f"{PLUGINS}:Looker"


def _packaged(tasks, *arguments):
    command = (sys.executable, "-m", "desk", "package", "harbor", *arguments, "--seeds", 1, "--out", tasks, "--json")
    rows = json.loads(output_of(*command, cwd=ROOT, FUNDING_DESK_HOME=tasks.parent))["tasks"]
    return {row["name"]: row for row in rows}


def _trials(harbor, libraries, tasks, agent):
    """The folder of each trial."""
    jobs = tasks.with_name(f"jobs-{agent.rpartition(':')[2]}")
    # With a network of its own, the desk's port is free and nothing can leave this machine.
    command = ("bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent", harbor / "harbor", "run")
    command += ("-p", tasks, "-a", agent, "-n", 1, "-o", jobs, "--env", f"{PLUGINS}:Bubblewrap")
    command += ("--ek", f"python={sys.base_prefix}", "--ek", f"libraries={libraries}")
    output_of(*command, cwd=tasks.parent, PYTHONPATH=ROOT, HARBOR_TELEMETRY=0, LITELLM_LOCAL_MODEL_COST_MAP=True)
    trials = sorted(each.parent for each in jobs.glob("*/*/result.json"))
    assert len(trials) == len(list(tasks.iterdir()))
    return trials


def _checked(trial, agent, rows, key):
    """What the trial earned, which must be what the same play earns in process."""
    result = json.loads((trial / "result.json").read_text())
    assert result["exception_info"] is None, result["exception_info"]["exception_traceback"]
    row = rows[result["task_name"].removeprefix("funding-desk/")]
    direct = desk.start(row["scenario"], seed=row["seed"], protected=True, key_file=key)
    if agent == "oracle":
        desk.agent("reference")(direct.session)
    elif agent == LOOKER:
        assert json.loads((trial / "agent/packet.json").read_text())["result"] == direct.session.packet()
        assert (trial / "agent/files.txt").read_text().split() == ["/etc/hosts"]
    expected, rewards = direct.grade(), result["verifier_result"]["rewards"]
    assert (rewards["reward"], rewards["qualified"]) == (expected.reward, agent == "oracle")
    assert json.loads((trial / "verifier/occasions.json").read_text()) == expected.occasions
    assert desk.resume(trial / "artifacts/run.desk").grade().state_hash == expected.state_hash
    return f"{agent.rpartition(':')[2]} on {row['scenario']} earns {rewards['reward']}, as in process"


def check(scratch, environments, python):
    tasks, without_mcp = scratch / "tasks", scratch / "without-mcp"
    rows = _packaged(tasks, *SCENARIOS) | _packaged(without_mcp, SCENARIOS[0], "--no-mcp")
    harbor = installed(environments / "harbor", python, HARBOR)
    folders = [*tasks.iterdir(), *without_mcp.iterdir()]
    assert output_of(harbor / "python", "-c", LOAD, *folders).split() == [each.name for each in folders]
    yield f"its loader takes all {len(folders)} tasks"

    requirements = folders[0] / "environment/desk/requirements.txt"
    libraries = installed(environments / "desk", sys.executable, "--compile-bytecode", "-r", requirements).parent
    for agent, folder in ((LOOKER, without_mcp), ("oracle", tasks), ("nop", tasks)):
        for trial in _trials(harbor, libraries, folder, agent):
            yield _checked(trial, agent, rows, scratch / "secret.key")
