"""A fixture for modules that play one world many times over, and so would plan the same mornings again and again."""

import sys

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


@pytest.fixture(scope="module")
def remembered_plans():
    """A plan depends on its outlook alone, so each is made once. A test that alters the planner needs `fresh_plans`."""
    with pytest.MonkeyPatch.context() as patch:
        for module in list(sys.modules.values()):
            if getattr(module, "__dict__", {}).get("plan") is _afresh:
                patch.setattr(module, "plan", _planned_once)
        yield
    _PLANS.clear()


@pytest.fixture
def fresh_plans(monkeypatch):
    for module in list(sys.modules.values()):
        if getattr(module, "__dict__", {}).get("plan") is _planned_once:
            monkeypatch.setattr(module, "plan", _afresh)
