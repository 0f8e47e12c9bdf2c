"""Loading the agent that `--agent` names, as a callable that plays a session."""

import hashlib
import inspect
import math
import os
import shlex
import shutil
import sys
from functools import reduce
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from desk.protocol.callables import IN_PROCESS, InProcess, described, prints_to_stderr
from desk.protocol.errors import AgentError
from desk.protocol.program import Program
from engine.core.errors import DeskError
from engine.core.values import nearest, shown
from scenarios.agents import AGENTS, Agent

__all__ = ["EXEC_TIME_LIMIT_S", "Agent", "AgentError", "isolation", "load_agent", "prints_to_stderr"]

EXEC = "exec:"
EXEC_TIME_LIMIT_S = 600.0


def load_agent(name: str, *, time_limit: float | None = None) -> Agent:
    """A shipped name, `file.py:callable`, `module:callable` or `exec:COMMAND`.

    The agent can play any number of runs, and raises `AgentError` when it fails at one. `time_limit` is in
    seconds for each run; without it a program has `EXEC_TIME_LIMIT_S` and a callable has no limit.
    """
    if time_limit is not None and not 0 < time_limit < math.inf:
        raise DeskError(f"A time limit is a number of seconds above 0, not {time_limit:g}.")
    name = name.strip()
    if name.startswith(EXEC):
        return Program(_command(name.removeprefix(EXEC)), time_limit or EXEC_TIME_LIMIT_S)
    return InProcess(_callable(name) if ":" in name else _shipped(name), time_limit)


def isolation(name: str) -> str:
    """How the agent was isolated from the run's hidden facts, in words for a report."""
    if name.strip().startswith(EXEC):
        return "separate process: given only the line protocol, but not sandboxed unless its command does that"
    return IN_PROCESS


def _shipped(name: str) -> Agent:
    if name.lower() in AGENTS:
        return AGENTS[name.lower()].play
    if name.endswith(".py"):
        raise DeskError(f"Name the callable too, like {name}:agent, or run the file with 'exec:python {name}'.")
    hint = nearest(name, AGENTS) or " `desk agents` lists them; yours is file.py:callable or exec:COMMAND."
    raise DeskError(f"There is no agent {shown(name)}.{hint}")


def _command(text: str) -> tuple[str, ...]:
    if os.name != "posix":
        raise DeskError("exec: agents need Linux, macOS or WSL. Elsewhere, let the program start `desk serve`.")
    try:
        argv = shlex.split(text)
    except ValueError as error:
        raise DeskError(f"The command {shown(text)} cannot be split into words: {str(error).lower()}.") from None
    if not argv:
        raise DeskError("exec: needs a command, like 'exec:python agent.py'.")
    if shutil.which(argv[0]) is None:
        cause = "is not executable, or not on the PATH" if os.path.lexists(argv[0]) else "was not found"
        raise DeskError(f"The agent's program {shown(argv[0])} {cause}.")
    return tuple(argv)


def _callable(name: str) -> Agent:
    source, _, attribute = name.rpartition(":")
    if not (source and attribute) or (source.startswith(".") and not source.endswith(".py")):
        raise DeskError(f"{shown(name)} should be file.py:callable or module:callable, like mine.py:agent.")
    module = _module(source)
    try:
        found = reduce(getattr, attribute.split("."), module)
    except AttributeError:
        raise DeskError(f"{source} has no {shown(attribute)}.{nearest(attribute, vars(module))}") from None
    if not callable(found):
        raise DeskError(f"{name} is not callable. An agent is a function that takes the session.")
    try:
        inspect.signature(found).bind("session")
    except TypeError as error:
        raise DeskError(f"{name} must take the session as its one argument: {error}.") from None
    except ValueError:  # Compiled callables may have no signature to check.
        pass
    return found


def _module(source: str) -> ModuleType:
    is_file = source.endswith(".py")
    if is_file and not os.path.isfile(source := os.path.expanduser(source)):  # noqa: PTH111, PTH113 - never raise
        raise DeskError(f"There is no file {source}.")
    # Last on the path, so that the agent finds its neighbours and none of them replaces a package of ours.
    if (folder := str(Path(source).resolve().parent if is_file else Path.cwd())) not in sys.path:
        sys.path.append(folder)
    try:
        return _from_file(Path(source).resolve()) if is_file else import_module(source)
    except (Exception, SystemExit) as error:
        raise DeskError(f"{source} cannot be loaded: {described(error)}") from error


def _from_file(path: Path) -> ModuleType:
    name = f"desk_agent_{hashlib.sha256(os.fsencode(path) + path.read_bytes()).hexdigest()[:16]}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, path)
        assert spec and spec.loader
        sys.modules[name] = module = module_from_spec(spec)  # Dataclasses and pickle look it up here.
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
