"""Telling whether an agent's code has changed, without running it."""

import ast
import hashlib
import os
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from desk.agents import EXEC
from desk.shadowing import PACKAGES

# Any other file that a command names may be one that the agent writes to.
_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".rb", ".pl", ".php", ".lua", ".jl", ".r", ".jar")


def code_of(agent: str) -> dict[str, str]:
    """By name, a digest of each of the agent's own files that is on this machine. A shipped agent has none."""
    digests: dict[str, str] = {}
    with suppress(OSError, ValueError):  # Loading the agent says what is wrong with its name.
        for root, first in _starts(agent.strip()):
            waiting = [first]
            while waiting:
                if (name := (path := waiting.pop()).relative_to(root).as_posix()) not in digests:
                    digests[name] = hashlib.sha256(source := path.read_bytes()).hexdigest()[:16]
                    waiting += _imported(source, path, root) if path.suffix == ".py" else ()
    return dict(sorted(digests.items()))


def edited(was: dict[str, str], now: dict[str, str]) -> str:
    """The names of the files that differ. Nothing can be said where either side has none."""
    return ", ".join(sorted({name for name, _ in was.items() ^ now.items()})) if was and now else ""


def _starts(agent: str) -> Iterator[tuple[Path, Path]]:
    """Each file that the agent's name stands for, after the folder in which its imports are looked for."""
    source = agent.rpartition(":")[0]
    if agent.startswith(EXEC):
        program, *words = shlex.split(agent.removeprefix(EXEC))
        scripts = [each for each in words if each.lower().endswith(_SCRIPTS) and os.path.isfile(each)]  # noqa: PTH113
        if "-m" in words[:-1]:
            module = words[words.index("-m") + 1]
            yield from ((Path.cwd(), each) for each in _files_of(f"{module}.__main__", Path.cwd()))
        for name in scripts or filter(None, [shutil.which(program)]):
            yield (path := Path(name).resolve()).parent, path
    elif source.endswith(".py"):
        yield (path := Path(source).expanduser().resolve()).parent, path
    elif top := source.partition(".")[0]:
        spec = find_spec(top)
        homes = [*(spec.submodule_search_locations or filter(None, [spec.origin]))] if spec else []
        root = Path(homes[0]).parent if homes else Path.cwd()
        yield from ((root, each) for each in _files_of(source, root))


def _imported(source: bytes, path: Path, root: Path) -> Iterator[Path]:
    """The files under `root` that this one imports. Installed libraries are not the agent's own."""
    is_installed = root.name.endswith("-packages")
    own_package = path.relative_to(root).parts[0]
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names = [each.name for each in node.names]
            elif isinstance(node, ast.ImportFrom):
                above = path.relative_to(root).parts[: -node.level] if node.level else ()
                names = [".".join(filter(None, (*above, node.module, each.name))) for each in node.names]
            else:
                continue
            for name in names:
                if not is_installed or name.partition(".")[0] == own_package:
                    yield from _files_of(name, root)


def _files_of(module: str, root: Path) -> Iterator[Path]:
    """Those of a dotted name and of each package above it."""
    parts = module.split(".")
    for depth in range(len(parts)) if parts[0] not in ("desk", *PACKAGES) else ():
        stem = root.joinpath(*parts[: depth + 1])
        yield from (each for each in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")) if each.is_file())
