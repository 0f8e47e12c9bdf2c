"""The solver in a process that forks. Each case has an interpreter of its own, as HiGHS keeps its threads."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")

# HiGHS takes half the cores by default, which on a small machine is one thread and would hide the fault.
MANY_CORES = """
class OnEightCores(highspy.Highs):
    def __init__(self):
        super().__init__()
        self.setOptionValue("threads", 4)

highspy.Highs = OnEightCores
"""

HOST_HAS_SOLVED = """
host = highspy.Highs()
host.setOptionValue("output_flag", False)
host.setOptionValue("threads", 2)
host.addCol(1.0, 0.0, 1.0, 0, [], [])
assert host.run().name == "kOk"
"""

SOLVE_FORK_SOLVE = """
rng = random.Random(1)
programme = Programme()
for _ in range(20):
    programme.add_variable(rng.uniform(1, 2), whole=True)
for _ in range(3):
    programme.add_row({index: rng.uniform(1, 2) for index in range(20)}, least=12.0)
first = programme.without([])
assert any(first.values)
if os.fork() == 0:
    signal.alarm(30)
    os._exit(programme.without([]) != first)
assert os.waitstatus_to_exitcode(os.wait()[1]) == 0, "the child hung or chose differently"
"""

IMPORTS = "import os, random, signal, highspy\nfrom engine.pricing.programme import Programme\n"


@pytest.mark.parametrize("setting", [MANY_CORES, HOST_HAS_SOLVED], ids=["many cores", "the host has its own threads"])
def test_a_forked_child_solves_as_its_parent_did(setting):
    command = [sys.executable, "-c", IMPORTS + setting + SOLVE_FORK_SOLVE]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
