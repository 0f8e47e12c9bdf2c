"""Odd risks and stresses give a message or a run. The fuzzer has its own process, which it caps."""

import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize("count", [20, pytest.param(600, marks=pytest.mark.long)])
def test_odd_risks_give_a_message_or_a_run(count):
    command = [sys.executable, "-m", "tests.scenarios.files.fuzzing", str(count), "risks"]
    root = Path(__file__).parents[3]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert 0 < int(re.match(r"[0-9]+", done.stdout)[0]) < count
