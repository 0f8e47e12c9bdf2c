"""A mistake in the use of a document is caught by mypy, or as the program starts."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from engine.core.book.relations import Function, Relations, compare
from engine.core.documents import Document
from engine.core.documents.attributes import money
from engine.funding.documents import KINDS

ROOT = Path(__file__).parents[4]
# Each mistake follows its correct form, and ends with the code of the error that mypy must give.
PLANTED = """\
from engine.core.book import Book
from engine.funding.documents import FundingQuote, Request
from engine.funding.finance.board import all_in

def planted(book: Book, request: Request, quote: FundingQuote) -> None:
    print(quote.fee)
    print(quote.fees)  # attr-defined
    print(book[request.client].rating)
    print(book[request.client].balance)  # attr-defined
    print(quote.form == "relending")
    print(quote.form == "re_lending")  # comparison-overlap
    all_in(request, quote)
    all_in(quote, request)  # arg-type
    quote.cite(FundingQuote.spread)
    quote.cite(Request.amount)  # arg-type
    request.change(Request.status.to("funded"))
    request.change(Request.status.to("paid"))  # arg-type
    request.change(Request.amount.to(150))
    request.change(Request.amount.to("150m"))  # arg-type
    request.change(FundingQuote.used.to(150))  # arg-type
"""


def test_mypy_finds_each_planted_mistake_and_nothing_else(tmp_path):
    """It runs in the repository, so that it shares the project's settings and cache."""
    (tmp_path / "planted.py").write_text(PLANTED)
    command = [sys.executable, "-m", "mypy", str(tmp_path / "planted.py")]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    found = {(int(line), code) for line, code in re.findall(r"(?m)planted\.py:(\d+): error: .*\[([\w-]+)\]$", said)}
    lines = enumerate(PLANTED.splitlines(), 1)
    assert found == {(number, line.partition("# ")[2]) for number, line in lines if "# " in line}, said


@pytest.mark.parametrize(
    ("takes", "unknown"),
    [
        ({"request": "amount dedline"}, "dedline"),
        ({"request": "spread"}, "spread"),
        ({"any_quote": "spread deadline"}, "deadline"),
        ({"reqest": "amount"}, "amount"),
    ],
)
def test_a_relation_cannot_take_an_unknown_field(takes, unknown):
    define = Relations(KINDS).define("request", Function.OPERATIONS, takes=takes)
    with pytest.raises(TypeError, match=f"no such field: {unknown}$"):
        define(lambda book, request: compare(True))


@pytest.mark.parametrize(
    "mistake", [{"clauses": ("It is for {amuont}.",)}, {"clauses": ("It {amuont?is|is not}.",)}, {"fixed": ("amuont",)}]
)
def test_a_kind_cannot_quote_or_fix_an_unknown_field(mistake):
    with pytest.raises(TypeError, match="a voucher has no field 'amuont'"):
        type("Voucher", (Document,), {"amount": money("Its size."), **mistake}, kind="voucher", prefix="V")
