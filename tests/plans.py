"""For checks that play one world many times over, and so would plan the same mornings again and again."""

import hashlib
import pickle
import sys
from contextlib import contextmanager

import pytest

from engine.funding.planning import planner
from engine.pricing.programme import Programme

_PLANS, _SOLUTIONS = {}, {}
_afresh, _solved_afresh = planner.plan, Programme._least


def _planned_once(outlook, allowed=None, known=None):
    if allowed or outlook.real:
        return _afresh(outlook, allowed, known)
    book, rest = outlook.book, [getattr(outlook, each) for each in outlook.__dataclass_fields__ if each != "book"]
    key = book.state_hash(), tuple(book.documents), book.calendar.holidays, book.bank, repr(rest)
    if key not in _PLANS:
        _PLANS[key] = _afresh(outlook, allowed, known)
    return _PLANS[key]


def _solved_once(programme, costs, extra):
    """Mornings that differ often share a group of matters, and so a programme."""
    key = hashlib.sha256(pickle.dumps((vars(programme), costs, extra, costs is programme._costs))).digest()
    if key not in _SOLUTIONS:
        _SOLUTIONS[key] = _solved_afresh(programme, costs, extra)
    return _SOLUTIONS[key]


@contextmanager
def _replacing(old, new, solve):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Programme, "_least", solve)
        for module in list(sys.modules.values()):
            if getattr(module, "__dict__", {}).get("plan") is old:
                patch.setattr(module, "plan", new)
        yield


@contextmanager
def remembering_plans():
    """A plan depends on its outlook alone, so each is made once."""
    with _replacing(_afresh, _planned_once, _solved_once):
        yield
    _PLANS.clear()
    _SOLUTIONS.clear()


@pytest.fixture(scope="module")
def remembered_plans():
    """A test that alters the planner needs `fresh_plans` as well."""
    with remembering_plans():
        yield


@pytest.fixture
def fresh_plans():
    with _replacing(_planned_once, _afresh, _solved_afresh):
        yield
