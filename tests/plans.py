"""For checks that play one world many times over, and so would plan the same mornings again and again."""

import sys
from contextlib import contextmanager

import pytest

from engine.funding.planning import planner

_PLANS = {}
_afresh = planner.plan


def _planned_once(outlook, allowed=None, known=None):
    if allowed or outlook.real:
        return _afresh(outlook, allowed, known)
    book, rest = outlook.book, [getattr(outlook, each) for each in outlook.__dataclass_fields__ if each != "book"]
    key = book.state_hash(), tuple(book.documents), book.calendar.holidays, book.bank, repr(rest)
    if key not in _PLANS:
        _PLANS[key] = _afresh(outlook, allowed, known)
    return _PLANS[key]


@contextmanager
def _replacing(old, new):
    with pytest.MonkeyPatch.context() as patch:
        for module in list(sys.modules.values()):
            if getattr(module, "__dict__", {}).get("plan") is old:
                patch.setattr(module, "plan", new)
        yield


@contextmanager
def remembering_plans():
    """A plan depends on its outlook alone, so each is made once."""
    with _replacing(_afresh, _planned_once):
        yield
    _PLANS.clear()


@pytest.fixture(scope="module")
def remembered_plans():
    """A test that alters the planner needs `fresh_plans` as well."""
    with remembering_plans():
        yield


@pytest.fixture
def fresh_plans():
    with _replacing(_planned_once, _afresh):
        yield
