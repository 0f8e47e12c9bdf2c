"""Writing the tasks. Each holds one protected run, which `desk host` serves from a container beside the agent's."""

import hashlib
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from desk import scores
from desk.harbor.source import requirements, source_zip
from desk.hosting.folder import HostFolder
from desk.protocol.operations import INSTRUCTIONS, OPERATIONS
from desk.version import __version__
from engine.core.book.draw import Draw
from engine.core.errors import DeskError
from engine.core.log.records import Submission
from engine.core.text.harmless import harmless
from engine.core.values import Json
from scenarios.agents import agent
from scenarios.catalogue.scenario import Scenario
from scenarios.runs.run import Run, begin, play_of

ISOLATION = "in a Harbor task: given only the run's URL, from another container"
PORT = 8000
TEMPLATE = Path(__file__).with_name("task")


class Wanted(NamedTuple):
    """One draw to make a task of."""

    scenario: Scenario
    seed: int | None
    twin: str | None

    def begun(self, key: bytes | None, path: Path | None = None) -> Run:
        return begin(
            self.scenario, seed=self.seed, twin=self.twin, protected=True, key=key, path=path, isolation=ISOLATION
        )


def write_tasks(draws: Iterable[Wanted], key: bytes | None, out: Path, *, mcp: bool) -> list[Json]:
    """All of them or none, in a new folder that only its owner can open. Returns a row for each."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise DeskError(f"{out} is in use, and tasks are never overwritten or mixed. Choose a new folder.")
    target = out.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".desk-", dir=target.parent) as scratch:
        (draft := Path(scratch, "tasks")).mkdir(mode=0o700)
        writer = _Writer(draft, key, mcp=mcp)
        rows = [row for wanted in draws if (row := writer.write(wanted))]
        target.mkdir(exist_ok=True)
        target.chmod(0o700)
        for task in draft.iterdir():
            task.rename(target / task.name)
    return rows


class _Writer:
    def __init__(self, folder: Path, key: bytes | None, *, mcp: bool) -> None:
        self._folder, self._key, self._mcp = folder, key, mcp
        self._shared = {
            "environment/desk/funding-desk.zip": source_zip(),
            "environment/desk/requirements.txt": requirements().encode(),
            "tests/scores.py": Path(scores.__file__).read_bytes(),
        }
        jinja = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
        jinja.filters["toml"] = _as_toml
        self._templates = {
            path.relative_to(TEMPLATE).with_suffix(""): jinja.from_string(path.read_text(encoding="utf-8"))
            for path in TEMPLATE.rglob("*.jinja")
        }

    def write(self, wanted: Wanted) -> Json | None:
        """None for a draw that has been written already."""
        oracle = wanted.begun(self._key)
        draw = play_of(oracle).header.draw
        if (task := self._folder / _name_of(draw)).exists():
            return None
        agent("reference")(oracle.session)
        report = oracle.grade()
        batches = [each.batch for each in play_of(oracle).records if isinstance(each, Submission) and each.took_effect]

        shutil.copytree(TEMPLATE, task, ignore=shutil.ignore_patterns("*.jinja", "__pycache__"))
        (runs := task / "environment/desk/runs").mkdir()
        folder = HostFolder(runs)
        wanted.begun(self._key, run_file := folder.run_file(run_id := folder.new_id()))
        row: Json = {"name": task.name, "scenario": report.scenario, "seed": report.seed, "twin": report.twin}
        row |= {"oracle_reward": report.reward, "oracle_qualified": report.qualified}
        values = {
            "name": task.name,
            "title": draw["title"],
            "metadata": row | {"keyed": draw["keyed"], "grader": report.grader, "funding_desk": __version__},
            "url": f"http://desk:{PORT}{folder.url_path(run_id)}",
            "port": PORT,
            "mcp": self._mcp,
            "run_file": run_file.name,
            "python": f"{sys.version_info.major}.{sys.version_info.minor}",
            "instructions": INSTRUCTIONS,
            "operations": OPERATIONS,
        }
        files = {str(name): template.render(values).encode() for name, template in self._templates.items()}
        files |= self._shared | {"solution/batches.json": json.dumps(batches, indent=1).encode()}
        for name, content in files.items():
            (task / name).write_bytes(content)
        for script in task.rglob("*.sh"):
            script.chmod(0o755)
        return row


def _name_of(draw: Draw) -> str:
    """An agent can see its task's name, in its container's mounts. So the name tells neither the seed nor the twin."""
    scenario = re.sub(r"[^a-z0-9]+", "-", draw["scenario"].lower()).strip("-")[:40] or "desk"
    return f"{scenario}-{hashlib.sha256(json.dumps(draw, sort_keys=True).encode()).hexdigest()[:12]}"


def _as_toml(value: object) -> str:
    """TOML writes a number, a flag or printable text as JSON does."""
    return json.dumps(harmless(value) if isinstance(value, str) else value, ensure_ascii=False)
