"""The same work on a real Dask scheduler and two workers, all on loopback."""

import json
import os
from contextlib import ExitStack
from pathlib import Path
from subprocess import DEVNULL, PIPE

from tests.desk.evaluation.support import DRILL, agent, gone, output, running, stall_at, stalled, wait_for
from tests.support import case_file

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def scheduler_address(path):
    try:
        return json.loads(path.read_text())["address"]
    except (OSError, ValueError):
        return None


def test_a_cluster_gives_the_results_of_one_process_whatever_is_killed(evaluate, tmp_path):
    Path("key").write_text(key := "9d1c4e7a0b3f62d85c7e1a94f0b2d638")
    work = (agent("mixed"), DRILL, case_file(tmp_path), "--seeds", 12, "--key-file", "key")
    alone = evaluate(*work, out="alone")
    assert alone["qualified"] and alone["errored"]
    (home := tmp_path / "cluster").mkdir()
    with ExitStack() as stack:
        log = stack.enter_context((home / "log").open("a"))
        environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(home), "HOME": str(home)}

        def dask(*arguments):
            started = running("dask", *arguments, *LOOPBACK, cwd=home, env=environment, stdout=log, stderr=log)
            return stack.enter_context(started)

        scheduler = dask("scheduler", "--port", 0, "--scheduler-file", "scheduler.json")
        address = wait_for(lambda: scheduler_address(home / "scheduler.json"))
        workers = {each.pid: each for each in (dask("worker", address, "--nthreads", 1, "--no-nanny") for _ in "ab")}
        wait_for(lambda: (home / "log").read_text().count("Registered to:") == 2)
        command = ("eval", "--json", "--scheduler", address, "--agent", *work, "--out")

        with running("desk", *command, "whole", stdout=PIPE, stderr=DEVNULL) as process:
            assert json.loads(output(process)[0]) == alone

        stall_at(15)
        with running("desk", *command, "broken", stdout=PIPE, stderr=DEVNULL) as process:
            player, child = stalled()
            next(workers[each.pid] for each in player.parents() if each.pid in workers).kill()
            assert json.loads(output(process)[0]) == alone
        wait_for(lambda: gone(player) and gone(child))

        stall_at(15)
        with running("desk", *command, "orphaned", stderr=PIPE) as process:
            stalled()
            scheduler.kill()
            told = output(process)[1]
            assert process.returncode == 2 and "the same command resumes" in told and "Traceback" not in told
    assert evaluate(*work, out="orphaned") == alone
    for out in ("whole", "broken", "orphaned"):
        assert Path(out, "episodes.csv").read_bytes() == Path("alone/episodes.csv").read_bytes()
    assert not any(key.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
