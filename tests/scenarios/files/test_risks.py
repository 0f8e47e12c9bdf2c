"""Risks in a scenario file: their mistakes, their odds, and that an outcome is out of sight until its day."""

import json
import math
import textwrap
from collections import Counter

import pytest
from jsonschema import Draft202012Validator

import desk
from engine.core.text.reading import read_yaml
from engine.funding.documents import Approval, Escalation
from engine.funding.documents.risks import MOST_LINKED
from scenarios.agents.policy import DeskPolicy
from scenarios.audit.trial import Trial
from scenarios.catalogue.authoring import check
from scenarios.catalogue.lineage import kinship
from scenarios.catalogue.lookup import load
from scenarios.files.schema import scenario_schema
from tests.support import Table, played

HEAD = """\
id: risky
use: [small-desk]
start: 2027-01-11
checkpoints: 5
routine: [{ask: cash_after_dues}]
documents:
  - {id: PTY-2, kind: party, title: A bank, type: bank, rating: A}
  - {id: Q-1, kind: facility_quote, lender: PTY-2, rate: 5%, capacity: 100m, settlement: T+0 10:00, term_days: 5,
     account: ACC-1, expires: day 2 16:00}
  - {id: Q-2, kind: facility_quote, lender: PTY-2, rate: 9%, capacity: 100m, settlement: T+0 10:00, term_days: 5,
     account: ACC-1, expires: day 5 16:00}
"""
BILL = "{id: OB-1, kind: obligation, type: invoice, payee: PTY-2, amount: 30m, due: day 4 14:00}"
DEARER = "{amend: [{id: Q-2, rate: 12%}]}"
HERE = "# here"


def case(folder, body, name="risky.yaml", head=HEAD):
    (path := folder / name).parent.mkdir(exist_ok=True)
    path.write_text(head + textwrap.dedent(body), encoding="utf-8")
    return path


def risk(number=1, **keys):
    keys = {"id": f"RISK-{number}", "odds": "40%", "day": 3, "then": DEARER} | keys
    return "\n  - {" + ", ".join(f"{key}: {value}" for key, value in keys.items() if value is not None) + "} "


def marked_line(path):
    return next(number for number, line in enumerate(path.read_text().splitlines(), 1) if HERE in line)


def brings(document):
    return f"{{documents: [{document}]}}"


INDICATION = """\
  - {id: Q-3, kind: facility_quote, lender: PTY-2, rate: 5%, capacity: 9m, settlement: T+0 10:00, term_days: 5,
     account: ACC-1, expires: day 5 16:00, status: indicative, firms: FIRMS}
"""
RULE = "  - {id: MR-1, kind: mandate_rule, action: draw_facility, threshold: 0, approver: ALCO, answer_days: 1, ODDS}\n"
MISTAKES = [
    ("risks:" + risk(odds=40) + HERE, "odds: "),
    ("risks:" + risk(odds="140%") + HERE, "from 0% to 100%"),
    ("risks:" + risk(odds="-5%") + HERE, "from 0% to 100%"),
    ("risks:" + risk(odds="likely") + HERE, "odds: "),
    ("risks:" + risk(odds=None) + HERE, "'odds' is missing"),
    ("risks:" + risk() + risk(2, given="{RISK-1: 160%}") + HERE, "from 0% to 100%"),
    ("risks:" + risk() + risk(2, given="{RISK-1: }") + HERE, "'RISK-1' is missing"),
    ("risks:" + risk() + risk(2, given="{RISK-11: 60%}") + HERE, "Did you mean 'RISK-1'"),
    ("risks:" + risk(given="{RISK-1: 60%}") + HERE, "in a circle: RISK-1 on RISK-1"),
    (
        "risks:" + risk(given="{RISK-2: 60%}") + HERE + risk(2, given="{RISK-1: 6%}", day=4),
        "RISK-1 on RISK-2 on RISK-1",
    ),
    ("risks:" + risk(day=4) + risk(2, given="{RISK-1: 60%}") + HERE, "known only after"),
    ("risks:" + risk(day=9) + HERE, "never reached"),
    ("risks:" + risk(announced=3) + HERE, "known after it is announced"),
    ("risks:" + risk() + risk() + HERE, "already used"),
    ("risks:" + risk(happens="maybe") + HERE, "yes, no or by_odds"),
    ("risks:" + risk(odds="0%", happens="yes") + HERE, "the odds are 0%"),
    ("risks:" + risk(odds="100%", happens="no") + HERE, "the odds are 100%"),
    ("risks:" + risk(odds="99%") + risk(2, odds="0%", given="{RISK-1: 50%}", happens="yes") + HERE, "can be 0%"),
    ("risks:" + risk(then=None) + HERE, "can have no effect"),
    ("risks:" + risk(then="{}") + HERE, "can have no effect"),
    ("risks:" + risk(then="{notices: [Markets are nervous.]}") + HERE, "can have no effect"),
    ("risks:" + risk(then=brings("{id: MEMO-1, kind: memo, author: Me, says: Oh}")) + HERE, "can have no effect"),
    ("risks:" + risk(then="{amend: [{id: Q-1, rate: 12%}]}") + HERE, "can have no effect"),
    ("risks:" + risk(then="{amend: [{id: Q-2, rate: 9%}]}") + HERE, "can have no effect"),
    ("risks:" + risk(then="{deals: [{cancel: PTY-2}]}") + HERE, "can have no effect"),
    ("risks:" + risk(odds="0%") + HERE, "its odds are 0%"),
    ("risks:" + risk() + "\nstresses:\n  - {id: STR-1, risks: []} " + HERE, "can have no effect"),
    ("risks:" + risk() + "\nstresses:\n  - {id: STR-1} " + HERE, "can have no effect"),
    ("risks:" + risk() + "\nstresses:\n  - {id: STR-1, risks: [Q-1]} " + HERE, "not one of this draw's risks"),
    ("  - {id: RISK-1, kind: risk, odds: 5%} " + HERE, "`risks`"),
    ("  - {id: STR-1, kind: stress, risks: []} " + HERE, "`stresses`"),
    ("  - {id: ENQ-1, kind: enquiry, subject: Q-1, asked: day 1, answer_due: day 2} " + HERE, "only the desk makes"),
    ("risks:" + risk(then=brings("{id: RISK-2, kind: risk}")) + HERE, "`risks`"),
    ("risks:" + risk(day=5, then=brings(BILL)) + HERE, "before the risk is known"),
    (
        "risks:" + risk(happens="no", then=brings("{id: FL-1, kind: flow, at: day 4 10:00, amount: 1m}")) + HERE,
        "account",
    ),
    (
        "risks:"
        + risk(happens="yes", then=brings(BILL))
        + "\ndays:\n  - {day: 4, amend: [{id: OB-1, fatal: yes}]} "
        + HERE,
        "only if RISK-1 happens",
    ),
    (
        "risks:" + risk(then="{amend: [{id: OB-1, fatal: yes}]}") + HERE + f"\ndays: [{{day: 2, documents: [{BILL}]}}]",
        "not on the desk when the risk is announced",
    ),
    ("risks:" + risk() + "\ndays:\n  - {day: 2, amend: [{id: RISK-1, odds: 9%}]} " + HERE, "cannot be amended"),
    (
        "  - {id: MEMO-1, kind: memo, author: Me, says: Oh, about: [RISK-1]} " + HERE + "\nrisks:" + risk(announced=2),
        "RISK-1 is not on the desk by then",
    ),
    (
        INDICATION.replace("FIRMS", "0%") + "responses:\n  - {subject: [Q-3], to: enquiry} " + HERE,
        "Q-3 says that the answer is yes 0%",
    ),
    (
        RULE.replace("ODDS", "approves: 100%") + "responses:\n  - {subject: [Q-2], decision: refused} " + HERE,
        "MR-1 says that the answer is yes 100%",
    ),
]


@pytest.mark.parametrize(("body", "words"), MISTAKES, ids=[f"{n} {words}" for n, (_, words) in enumerate(MISTAKES)])
def test_a_mistake_is_told_once_with_its_line(tmp_path, body, words):
    path = case(tmp_path, "", head=HEAD + body)
    (mistake,) = check(str(path), seeds=1).mistakes
    assert (mistake.line, words in mistake.message) == (marked_line(path), True), mistake


@pytest.mark.parametrize(
    "body",
    [
        # It only changes another's odds.
        "risks:" + risk(then="{notices: [Markets seize up.]}") + risk(2, given="{RISK-1: 90%}"),
        # It puts back what an unlikely risk took away.
        "risks:" + risk(odds="0.1%") + risk(2, day=4, then="{amend: [{id: Q-2, rate: 9%}]}"),
        "risks:" + risk(odds="0.1%") + "\ndays: [{day: 4, amend: [{id: Q-2, rate: 9%}]}]",
        "risks:" + risk(happens="yes") + risk(2, odds="0%", given="{RISK-1: 50%}", happens="yes"),
        "  - {id: MEMO-1, kind: memo, author: Me, says: Oh, about: [RISK-1]}\nrisks:" + risk(),
        "variables: {rate: 9%}\ntwins: {dearer: {about: RISK-1, set: {rate: 10%}}}\nrisks:"
        + risk(then='{amend: [{id: Q-2, rate: "${rate}"}]}'),
    ],
)
def test_what_may_matter_is_let_through_and_plays(tmp_path, body):
    path = case(tmp_path, "", head=HEAD + body)
    assert check(str(path), seeds=3)[:2] == ([], [])
    assert played(path, seed=1).grade().qualified


def test_an_idle_event_in_a_risk_that_does_something_else_is_only_a_warning(tmp_path):
    path = case(tmp_path, "risks:" + risk(then="{amend: [{id: Q-2, rate: 12%},\n    {id: Q-1, rate: 12%}]}") + HERE)
    mistakes, (warning,), _ = check(str(path), seeds=1)
    assert (mistakes, warning.line, "the quote lapsed" in warning.message) == ([], marked_line(path), True)


def test_the_limit_counts_only_the_risks_that_are_linked_and_open_together(tmp_path):
    def mistakes(last, more=""):
        bills = "".join(risk(n, then=brings(BILL.replace("OB-1", f"OB-{n}"))) for n in range(1, MOST_LINKED + 1))
        path = case(tmp_path, "", head=f"{HEAD}{more}risks:{bills}{last}{HERE}")
        return [(each.line == marked_line(path), each.message[:59]) for each in check(str(path), seeds=0).mistakes]

    client = """\
  - {id: REQ-1, kind: request, client: PTY-2, amount: 9m, deadline: day 5 16:00, forms: [term_loan],
     price_limit: 2%, years: 2}
"""
    assert mistakes("") == []
    assert mistakes(risk(99)) == [(True, "13 linked risks are open on day 1, and the limit is 12. Ris")]
    with pytest.raises(desk.DeskError, match="13 linked risks"):
        desk.start(max(tmp_path.glob("*.yaml"), key=lambda each: each.stat().st_mtime_ns))
    assert mistakes(risk(99, announced=3, day=4)) == []
    assert mistakes(risk(99, then="{amend: [{id: REQ-1, price_limit: 1%}]}"), client) == []


def test_in_then_today_is_the_risks_own_day(tmp_path):
    path = case(tmp_path, "risks:" + risk(then=brings(BILL.replace("day 4 14:00", '"day ${today + 1} 14:00"'))))
    (bill,) = Table(path).fields("RISK-1")["brings"]["documents"]
    assert bill["fields"]["due"].startswith("2027-01-14")


def test_a_stress_names_only_the_risks_that_have_been_announced(tmp_path):
    stress = "\nstresses: [{id: STR-1, risks: [RISK-1, RISK-2]}]"
    table = Table(case(tmp_path, "risks:" + risk(day=4) + risk(2, announced=2) + stress))
    assert (table.fields("STR-1")["risks"], "RISK-2" in json.dumps(table.session.packet())) == (["RISK-1"], False)
    table.hold()
    assert table.fields("STR-1")["risks"] == ["RISK-1", "RISK-2"]


def test_a_file_changes_a_blocks_risk_and_stress_by_id_and_is_its_other_users_relative(tmp_path):
    case(tmp_path, "risks:" + risk() + "\nstresses: [{id: STR-1, risks: [RISK-1]}]", "blocks/scare.yaml", head="")
    head = HEAD.replace("[small-desk]", "[small-desk, scare]")
    changes = "risks:\n  - {id: RISK-1, odds: 7%}" + risk(2) + "\nstresses: [{id: STR-1, risks: [RISK-2]}]"
    mine = case(tmp_path, "", head=head + changes)
    table = Table(mine)
    assert (table.fields("RISK-1")["odds"], table.fields("STR-1")["risks"]) == ("0.07", ["RISK-2"])
    assert table.fields("RISK-1")["brings"]["amendments"] == [{"id": "Q-2", "fields": {"rate": "0.12"}}]
    other = case(tmp_path, "", "other.yaml", head.replace("id: risky", "id: other").replace("100m", "70m"))
    assert kinship(load(mine).source).is_related(kinship(load(other).source))


def test_news_that_is_moved_into_a_risk_is_still_the_same_plot(tmp_path):
    sure = case(tmp_path, f"days: [{{day: 3, documents: [{BILL}]}}]")
    unsure = case(tmp_path, "risks:" + risk(then=brings(BILL)), "other.yaml", HEAD.replace("id: risky", "id: other"))
    assert kinship(load(sure).source).marks == kinship(load(unsure).source).marks


def test_the_content_hash_follows_the_odds_and_the_outcome(tmp_path):
    edits = ({}, {"odds": "41%"}, {"happens": "yes"})
    assert len({load(case(tmp_path, "risks:" + risk(**each))).content_hash for each in edits}) == 3


@pytest.mark.parametrize(
    ("body", "is_valid"),
    [
        ("risks:" + risk() + risk(2, given="{RISK-1: 6%}", happens="by_odds", then=brings(BILL)), True),
        ("stresses: [{id: STR-1, title: Both, risks: [RISK-1, RISK-2]}]", True),
        ("risks:" + risk(chance="4%"), False),
        ("risks:" + risk(then="{panels: []}"), False),
        ("risks:" + risk(happens="maybe"), False),
        ("  - {id: ENQ-1, kind: enquiry, subject: Q-1, asked: day 1, answer_due: day 2}", False),
    ],
)
def test_the_schema_knows_risks(body, is_valid):
    data = read_yaml(HEAD + body, 10**6) | {"checkpoints": 5}
    assert Draft202012Validator(scenario_schema()).is_valid(data) == is_valid


def agrees(count, trials, odds):
    """Within four standard deviations of the binomial mean."""
    return abs(count - trials * odds) <= 4 * math.sqrt(trials * odds * (1 - odds))


def outcomes(scenario, seed, key=None):
    drawn = scenario.draw(seed, key=key)
    settled = {name: each for day in drawn["days"] for name, each in day.get("outcomes", {}).items()}
    return tuple(settled[name] for name in sorted(settled, key=drawn["authored_ids"].get))


def test_risks_happen_as_often_as_their_odds_say(tmp_path):
    scenario = load(case(tmp_path, "risks:" + risk(odds="25%") + risk(2, odds="10%", given="{RISK-1: 60%}") + risk(3)))
    seen = Counter(outcomes(scenario, seed) for seed in range(1000))
    for first, second, third in seen:
        second_odds = 0.6 if first else 0.1
        odds = (0.25 if first else 0.75) * (second_odds if second else 1 - second_odds) * (0.4 if third else 0.6)
        assert agrees(seen[first, second, third], 1000, odds), seen
    assert len(seen) == 8


def test_a_key_draws_the_outcomes_afresh(tmp_path):
    scenario = load(case(tmp_path, "risks:" + risk(odds="50%")))
    same = sum(outcomes(scenario, seed) == outcomes(scenario, seed, b"k" * 32) for seed in range(100))
    assert agrees(same, 100, 0.5)


def answers(scenario, seed, key=None):
    """The day and the decision of an approval asked for on day 1, and whether a quote was made firm."""
    drawn = scenario.draw(seed, key=key)
    ids = {old: new for new, old in drawn["authored_ids"].items()}
    asking = [
        {"type": "escalate", "rule": ids["MR-1"], "quote": ids["Q-2"], "amount": "1m"},
        {"type": "enquire", "quote": ids["Q-3"]},
    ]
    play = Trial(drawn).begin()
    session = desk.Run(play).session
    for day, actions in enumerate([asking, [{"type": "hold"}]], 2):
        assert session.submit({"parent": play.state.state_hash, "actions": actions})["status"] == "accepted"
        if not (book := play.state.book).live(Escalation):
            return day, book.only(Approval).decision, book[ids["Q-3"]].status
    return None, None, book[ids["Q-3"]].status


@pytest.fixture
def asking(tmp_path):
    papers = INDICATION.replace("FIRMS", "30%") + RULE.replace("ODDS", "approves: 70%, on_time: 40%")
    return load(case(tmp_path, "", head=HEAD + papers))


def test_answers_come_as_often_as_their_odds_say(asking):
    days, decisions, quotes = map(Counter, zip(*(answers(asking, seed) for seed in range(300)), strict=True))
    assert agrees(days[2], 300, 0.4), days
    assert agrees(days[3], 300, 0.6 / 3), days
    assert agrees(decisions["approved"], 300 - days[None], 0.7), decisions
    assert agrees(quotes["firm"], 300, 0.3), quotes


def test_a_key_draws_the_answers_afresh(asking):
    assert any(answers(asking, seed) != answers(asking, seed, b"k" * 32) for seed in range(8))


@pytest.mark.parametrize("seed", [None, 1, 2, 3])
@pytest.mark.parametrize("is_sound", [True, False])
def test_two_draws_that_differ_only_in_an_outcome_are_alike_until_it_is_known(seed, is_sound):
    days = load("prefund").draw(seed)["days"]
    known_on = next(day for day, script in enumerate(days, 1) if "outcomes" in script)
    runs = [desk.start("prefund", seed=seed, twin=twin, protected=True) for twin in ("leaves", "stays")]
    sessions = [each.session for each in runs]
    for day in range(1, known_on):
        assert len({json.dumps(each.packet(full=True)) for each in sessions}) == 1, day
        batch = DeskPolicy().batch(sessions[0], sessions[0].packet())
        for each in sessions:
            assert each.submit(batch if is_sound else batch | {"actions": [{"type": "hold"}]})["status"] == "accepted"
    assert len({each.packet()["state_hash"] for each in sessions}) == 2
    for each in sessions:
        DeskPolicy().play(each)
    one, other = ([(day["verdict"], day["loss"]) for day in each.grade().days[: known_on - 1]] for each in runs)
    assert one == other
    assert (float(one[0][1]) == 0) == is_sound
