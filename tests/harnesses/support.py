"""Environments of their own, and commands that must succeed."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
PATIENCE_S = 900


def output_of(*command, cwd=None, **variables):
    """Nothing is on the Python path unless `variables` put it there."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {name: str(value) for name, value in variables.items()}
    words = list(map(str, command))
    done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True, timeout=PATIENCE_S)
    assert done.returncode == 0, f"{' '.join(words)}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def installed(environment, python, *requirements):
    """The environment's `bin` folder."""
    output_of("uv", "venv", "--allow-existing", "--no-python-downloads", "--python", python, environment)
    output_of("uv", "pip", "install", "--python", environment, *requirements)
    return environment / "bin"
