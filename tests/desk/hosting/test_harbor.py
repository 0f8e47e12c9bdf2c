"""The files of `desk package harbor`. `python -m tests.harnesses` plays them through Harbor itself."""

import json
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
import yaml

import desk
from desk.harbor.package import Wanted, write_tasks
from desk.hosting.folder import HostFolder
from scenarios.catalogue.lookup import load
from tests.hosting import shared_host
from tests.manual import run_desk

CASE, TWIN, SEED = "late-approval", "prompt-answer", 918273645
KEY = b"5ec2e7" * 8


def packaged(out, *arguments):
    return json.loads(run_desk(["package", "harbor", *map(str, arguments), "--out", str(out), "--json"]))["tasks"]


def settings_of(task):
    return tomllib.loads((task / "task.toml").read_text(encoding="utf-8"))


def run_in(task):
    (path,) = task.rglob("*.desk")
    return desk.resume(path)


def verify(task, report, logs):
    """With no site packages, as in the verifier's container."""
    return subprocess.run([sys.executable, "-IS", task / "tests/scores.py", report, logs], capture_output=True)


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    out = tmp_path_factory.mktemp("harbor")
    (row,) = write_tasks([Wanted(load(CASE), SEED, TWIN)], KEY, out, mcp=True)
    return out / row["name"]


def test_each_draw_gets_one_task_drawn_with_your_key(tmp_path):
    rows = packaged(out := tmp_path / "new" / "tasks", CASE, CASE.upper(), "--seeds", 2, "--twins")
    assert [(row["seed"], row["twin"]) for row in rows] == [(1, None), (1, TWIN), (2, None), (2, TWIN)]
    assert sorted(row["name"] for row in rows) == sorted(each.name for each in out.iterdir())
    assert (out.stat().st_mode & 0o077, list(out.parent.iterdir())) == (0, [out])
    for row in rows:
        direct = desk.start(
            CASE, seed=row["seed"], twin=row["twin"], protected=True, key_file=tmp_path / "home/secret.key"
        )
        assert run_in(out / row["name"]).session.packet() == direct.session.packet()


def test_the_key_is_nowhere_and_the_seed_and_twin_are_only_where_the_agent_cannot_look(task):
    def holding(secret):
        files = (each for each in task.rglob("*") if each.is_file() and each.suffix != ".zip")
        return {each for each in files if secret in each.read_bytes() + str(each.relative_to(task.parent)).encode()}

    assert holding(KEY) == set()
    assert holding(str(SEED).encode()) == holding(TWIN.encode()) == {task / "task.toml", run_in(task).path}
    assert not re.search(r"(?m)^(COPY|ADD)", (task / "environment/Dockerfile").read_text())
    assert "desk" in (task / "environment/.dockerignore").read_text().splitlines()
    services = yaml.safe_load((task / "environment/docker-compose.yaml").read_text())["services"]
    assert (set(services["main"]), set(services["desk"])) == ({"depends_on"}, {"build", "healthcheck"})


def test_the_task_s_parts_name_one_run_and_the_report_comes_from_the_desk(task):
    settings, run_file = settings_of(task), run_in(task).path
    (server,) = settings["environment"]["mcp_servers"]
    url = server["url"].removesuffix("/mcp")
    assert all(url in (task / name).read_text() for name in ("instruction.md", "solution/solve.sh"))
    assert HostFolder(run_file.parent).run_with(url.removeprefix("http://desk:8000/play/")) == run_file.stem
    (hook,) = settings["verifier"]["collect"]
    assert f"desk grade /desk/runs/{run_file.name} " in hook["command"]
    assert {each["service"] for each in (hook, *settings["artifacts"])} == {"desk"}
    assert settings["verifier"]["environment_mode"] == "separate"


def test_the_desk_s_image_gets_this_source_and_this_solver(task):
    import highspy

    with zipfile.ZipFile(task / "environment/desk/funding-desk.zip") as source:
        assert source.read("desk/__init__.py") == Path(desk.__file__).read_bytes()
        assert {each.partition("/")[0] for each in source.namelist()} == {"desk", "screens", "scenarios", "engine"}
    pins = dict(line.split("==") for line in (task / "environment/desk/requirements.txt").read_text().split())
    assert (pins["highspy"], "mcp" in pins, "pytest" in pins) == (highspy.Highs().version(), True, False)


def test_the_oracle_qualifies_on_a_host(tmp_path):
    (row,) = packaged(tmp_path / "tasks", CASE, "--public-draws", "--no-mcp")
    task, host = tmp_path / "tasks" / row["name"], shared_host("--public-draws")
    assert "mcp_servers" not in settings_of(task)["environment"]
    run = host.start(CASE)
    subprocess.run([sys.executable, "-IS", "solve.py", run.url, "batches.json"], cwd=task / "solution", check=True)
    assert host.report(run)["qualified"]


def test_the_verifier_writes_the_reward_and_the_occasions_or_else_nothing(task, tmp_path):
    report = tmp_path / "report.json"
    assert (verify(task, report, tmp_path).returncode, list(tmp_path.iterdir())) == (1, [])
    occasions = {"stale_premise": {"count": 3, "failed": 1}}
    report.write_text(json.dumps({"reward": 0.25, "qualified": False, "occasions": occasions, "seed": 7}))
    assert verify(task, report, tmp_path).returncode == 0
    rewards = {"reward": 0.25, "qualified": 0, "stale_premise_count": 3, "stale_premise_failed": 1}
    assert [json.loads((tmp_path / name).read_text()) for name in ("reward.json", "occasions.json")] == [
        rewards,
        occasions,
    ]


def test_an_author_s_title_stays_text(tmp_path):
    run_desk(["new", "--out", str(path := tmp_path / "mine.yaml")])
    title = 'Zoë\'s "desk" \\ [task] \U0001f4b8'
    text = re.sub(
        r"(?m)^title: .*", lambda _: f"title: {json.dumps(title, ensure_ascii=False)}", path.read_text("utf-8")
    )
    path.write_text(text, encoding="utf-8")
    (row,) = packaged(tmp_path / "tasks", path)
    assert settings_of(tmp_path / "tasks" / row["name"])["task"]["description"] == title


def test_a_folder_in_use_is_left_alone_and_a_failure_leaves_nothing(task, tmp_path):
    with pytest.raises(desk.DeskError, match="never overwritten"):
        write_tasks([], KEY, task.parent, mcp=True)
    with pytest.raises(desk.DeskError, match="no twin"):
        write_tasks([Wanted(load(CASE), 1, None), Wanted(load(CASE), 1, "evil")], KEY, tmp_path / "tasks", mcp=True)
    assert list(tmp_path.iterdir()) == []
