"""Funding Desk: a bank's funding desk to practise on, and to evaluate agents with.

Only the names exported here are public. They load on first use, so that `desk --help` starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from desk.shadowing import refuse_shadowed_packages
from desk.version import __version__

if TYPE_CHECKING:
    from engine.core.errors import DeskError
    from engine.core.grading.report import Report
    from engine.core.session.review import Review
    from engine.core.session.session import Session
    from engine.core.session.verify import Verification
    from scenarios.agents import agent
    from scenarios.runs.run import Run, resume, start

__all__ = ["DeskError", "Report", "Review", "Run", "Session", "Verification", "__version__", "agent", "resume", "start"]

_HOMES = {
    "DeskError": "engine.core.errors",
    "Report": "engine.core.grading.report",
    "Session": "engine.core.session.session",
    "Verification": "engine.core.session.verify",
    "Review": "engine.core.session.review",
    "agent": "scenarios.agents",
    "Run": "scenarios.runs.run",
    "resume": "scenarios.runs.run",
    "start": "scenarios.runs.run",
}

refuse_shadowed_packages()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'desk' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
