"""Oversized input is refused by a process that has little memory and little time to refuse it in."""

import json
import subprocess
import sys

import pytest

import desk

resource = pytest.importorskip("resource")

MIB = 1024 * 1024
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 9)}]\n" for level in range(1, 25)
)
MERGES = "m0: &m0 {a: b}\n" + "".join(f"m{n}: &m{n} {{<<: [*m{n - 1}, *m{n - 1}]}}\n" for n in range(1, 60))


def draw(amount):
    return '{"parent": "0", "actions": [{"type": "draw_facility", "quote": "Q-1@1", "amount": ' + amount + "}]}"


OVERSIZED = {
    "long": (lambda: "x" * 2 * MIB, "1 MiB"),
    "deep json": (lambda: "[" * 400_000, "32 levels"),
    "deep yaml": (lambda: "- " * 400_000 + "x", "32 levels"),
    "aliases": (lambda: BOMB, "1 MiB"),
    "merges": (lambda: MERGES, "1 MiB"),
    "actions": (lambda: json.dumps({"parent": "0", "actions": [{"type": "hold"}] * 201}), "200 actions"),
    "digits": (lambda: draw("9" * 900_000), "24 digits"),
    "exponent": (lambda: draw("1e9999"), "24 digits"),
}


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (512 * MIB, 512 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.mark.sampled
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
@pytest.mark.parametrize("name", OVERSIZED)
def test_a_batch_past_a_limit_is_refused_under_a_cap(tmp_path, name):
    text, limit = OVERSIZED[name]
    run = desk.start("base-book", path=tmp_path / "run.desk")
    before = run.session.packet()["state_hash"]
    command = [sys.executable, "-m", "desk", "submit", str(run.path), "-"]
    done = subprocess.run(command, input=text(), capture_output=True, text=True, preexec_fn=capped)
    assert (done.returncode, done.stderr) == (1, "")
    assert limit in json.loads(done.stdout)["errors"][0]["message"]
    assert run.session.packet()["state_hash"] == before
