import pytest

from engine.funding.relations import RELATIONS
from tests.engine.funding.finance.markets import MARGIN, bonds, document, opening


@pytest.mark.parametrize(
    ("purposes", "verdict"), [({}, "holds"), ({"purposes": "[repo, sale]"}, "holds"), ({"purposes": "[sale]"}, "fails")]
)
def test_a_permission_to_reuse_serves_only_its_purposes(tmp_path, purposes, verdict):
    held = bonds(title_holder="PTY-2", recognised="no", state="held", under="CSA-1")
    terms = {"grantor": "PTY-2", "lots": "[LOT-2]", "decision": "granted", "valid_until": "day 9"}
    book = opening(tmp_path, MARGIN + held + document("RP-1", "reuse_permission", **terms, **purposes))
    found = RELATIONS["reuse_permitted"].find(book, ["LOT-2"])
    assert found.verdict == verdict
    assert all(("RP-1", "purposes") in each for each in found.because)
    assert RELATIONS["has_title"].find(book, ["LOT-2"]).fails
