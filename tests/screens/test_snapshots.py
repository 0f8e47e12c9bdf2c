"""Every screen as text, at both sizes. After a change, run these with --snapshot-update and read the diff."""

import re

import pytest

from tests.screens.driving import LARGE, SMALL, asynchronous, seated, small_run

# Each screen, and the keys that lead to it from the one before.
TOUR = {
    "board": "b",
    "refusal": "N 3",
    "desk": "escape 2 down down",
    "ticket": "enter enter c",
    "action": "tab",
    "evidence": "escape enter 6 down enter",
    "answer": "escape 1 down down enter 8 4",
    "calculator": "= down enter",
    "search": "escape escape ctrl+s /",
    "glossary": "escape g",
    "notes": "escape n H i",
    "help": "escape ?",
    "balance": "escape 5 right right right enter",
    "working": "escape w down",
    "review": "s",
    "outcome": "enter",
    "diff": "enter 2 home down d",
    "entry": "escape 1 enter",
    "cash": "escape p",
    "risks": "right",
    "maturities": "right",
    "by day": "right",
    "curves": "right",
    "flows": "right",
    "results": "right",
    "value": "right",
    "claim": "escape h enter enter h enter enter enter",
    "report": "enter enter ctrl+s",
    "summary": "right",
    "findings": "right right",
    "home": "H",
}


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["80x24", "160x50"])
@asynchronous
async def test_each_screen(size, snapshot, small_library):
    seen = {}
    async with seated(small_run(submissions_a_day=None), size) as person:
        for name, keys in TOUR.items():
            await person.press(*keys.split())
            seen[name] = re.sub(r"#[0-9a-f]{6}", "#......", await person.sees())
    assert seen == snapshot
