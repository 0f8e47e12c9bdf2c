"""Damaged sheets give a message or a case. The fuzzer has its own process, which it caps."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize("count", [10, pytest.param(1000, marks=pytest.mark.long)])
def test_damaged_sheets_give_a_message_or_a_case(count):
    command = [sys.executable, "-m", "tests.scenarios.importing.fuzzing", str(count)]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert 0 < int(done.stdout.split()[0]) < count
