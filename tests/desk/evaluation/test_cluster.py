"""The same work on a real Dask scheduler and two workers, all on loopback."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from tests.desk.evaluation.support import DRILL, agent, gone, running, stall_at, stalled, wait_for
from tests.support import case_file, sizes

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def scheduler_address(path):
    try:
        return json.loads(path.read_text())["address"]
    except (OSError, ValueError):
        return None


@sizes(["worker"], ["nothing", "worker", "scheduler"])
def test_a_cluster_gives_the_results_of_one_process_whatever_is_killed(evaluate, cli, tmp_path, size):
    Path("key").write_text(key := "9d1c4e7a0b3f62d85c7e1a94f0b2d638")
    work = (agent("mixed"), DRILL, case_file(tmp_path), "--seeds", 3, "--key-file", "key")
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
        if "nothing" in size:
            assert json.loads(cli(*command, "nothing")[1]) == alone

        def kill_the_worker():
            player, child = stalled()
            next(workers[each.pid] for each in player.parents() if each.pid in workers).kill()
            wait_for(lambda: gone(player) and gone(child))

        meanwhile = stack.enter_context(ThreadPoolExecutor(1))
        stall_at(4)
        killing = meanwhile.submit(kill_the_worker)
        assert json.loads(cli(*command, "worker")[1]) == alone
        killing.result()

        if "scheduler" in size:
            stall_at(4)
            meanwhile.submit(lambda: stalled() and scheduler.kill())
            status, _, told = cli(*command, "scheduler")
            assert status == 2 and "the same command resumes" in told and "Traceback" not in told
    for out in size:
        assert evaluate(*work, out=out) == alone
        assert Path(out, "episodes.csv").read_bytes() == Path("alone/episodes.csv").read_bytes()
    assert not any(key.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
