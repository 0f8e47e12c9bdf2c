"""The parent of a player process. It runs no agent, so it is always free to end one.

It leads a process group, and ends the whole group when the player dies or its own stdin closes, which happens
however the worker that started it ends.
"""

import os
import signal
import sys
import threading


def main() -> None:
    requests, journal = map(int, sys.argv[1:])
    if not (player := os.fork()):
        silence = os.open(os.devnull, os.O_RDWR)
        os.dup2(silence, 0)
        os.dup2(silence, 1)
        from desk.garbage import collect_garbage_less_often

        collect_garbage_less_often()
        from desk.evaluation.player import serve

        serve(requests, journal)
        return
    os.close(requests)
    threading.Thread(target=_kill_when_abandoned, args=(player,), daemon=True).start()
    try:
        _, status = os.waitpid(player, 0)
        os.write(1, str(os.waitstatus_to_exitcode(status)).encode())
    finally:
        os.killpg(0, signal.SIGKILL)


def _kill_when_abandoned(player: int) -> None:
    os.read(0, 1)
    os.kill(player, signal.SIGKILL)
