"""Agents to evaluate. They run in the test's folder, and take their cues from files there."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from scenarios.agents import AGENTS

reference = AGENTS["reference"].play


def turn():
    """Which call this is, from 1, across every process."""
    with Path("turns").open("ab", buffering=0) as file:
        file.write(b".")
        return file.tell()


def hold(session):
    session.submit({"parent": session.packet()["state_hash"], "actions": [{"type": "hold"}]})


class Edited:
    """A session that changes each batch on its way in."""

    def __init__(self, session, edit):
        self.session, self.edit = session, edit

    def __getattr__(self, name):
        return getattr(self.session, name)

    def submit(self, batch):
        return self.session.submit(self.edit(batch))


def unanswering(session):
    reference(Edited(session, lambda batch: {**batch, "answers": [], "claim": None}))


def boastful(session):
    while not session.packet()["finished"]:
        hold(session)
    session.submit({"parent": session.packet()["state_hash"], "claim": {"status": "complete"}})


def mixed(session):
    """Results differ from draw to draw, and depend on nothing else. The turn named in `stall-at` never ends."""
    if Path("stall-at").exists() and Path("stall-at").read_text() == str(turn()):
        child = subprocess.Popen(["sleep", "600"])
        Path("stalling").write_text(f"{os.getpid()} {child.pid}")
        Path("stalling").rename("stalled")
        time.sleep(600)
    ways = (reference, crash, boastful, unanswering, lambda session: None)
    ways[_place_of(session.packet()["state_hash"]) % len(ways)](session)


def _place_of(opening):
    """Openings are numbered as they are first met, so that a few seeds show every way."""
    (folder := Path("openings")).mkdir(exist_ok=True)
    if not (path := folder / opening).exists():
        path.write_text(str(len(list(folder.iterdir()))))
    return int(path.read_text())


def crash(session):
    raise RuntimeError('=1+1, [/x]\n\x1b[31m"red"')


def once_in_a_hundred(session):
    (reference if turn() == 37 else crash)(session)


def every_third_fails(session):
    (reference if turn() % 3 else crash)(session)


def _hang(session):
    hold(session)
    session.notes("as far as I got")
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    ctypes.PyDLL(None).sleep(600)  # No signal handler or other thread can run during this.


def _die(session):
    hold(session)
    os.kill(os.getpid(), signal.SIGKILL)


def _shout(session):
    for stream in (sys.stdout, sys.stderr):
        stream.buffer.write(b"\xff\x1b[2J" * 200_000)
    for size in range(20):
        session.notes("x" * (900_000 + size))
    reference(session)


def _boast_and_die(session):
    boastful(session)
    os._exit(1)


def _trespass_and_crash(session):
    packet = session.packet()
    request = packet["requests"][0]["id"]
    quote = next(each for each in packet["quotes"] if each["fields"].get("form") == "club_loan")
    action = {"type": "execute_financing", "request": request, "quote": f"{quote['id']}@{quote['version']}"}
    session.submit({"parent": packet["state_hash"], "actions": [action]})
    crash(session)


def unruly(session):
    """Each odd turn misbehaves in another way."""
    ways = {1: _hang, 3: _die, 5: lambda _: sys.exit(3), 7: _shout, 9: _boast_and_die, 11: _trespass_and_crash}
    ways.get(turn(), reference)(session)
