from engine.domains import book_of
from engine.funding.documents import RuleExtract
from tests.engine.funding.finance.markets import document, started


def test_a_packet_shows_whether_each_rule_extract_is_in_force(tmp_path):
    extracts = (
        document("RULE-6", "rule", source="A draft", in_force="day 2")
        + document("RULE-7", "rule", source="An old rule", in_force="2019-12-15", superseded_on="day 2")
        + document("RULE-8", "rule", source="An older rule", superseded_on="day 1")
    )
    session = started(tmp_path, extracts).session
    rules = book_of(session.packet()).live(RuleExtract)
    assert [each.id for each in rules if not each.in_force_on("2027-01-11")] == ["RULE-6", "RULE-8"]
    assert [each.id for each in rules if not each.in_force_on("2027-01-12")] == ["RULE-7", "RULE-8"]
    assert all("in_force" in session.read(f"RULE-{number}")["fields"] for number in range(1, 6))
