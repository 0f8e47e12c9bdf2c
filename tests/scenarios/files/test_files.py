"""Scenario files as people type them, and as nobody should."""

import codecs
import json
import subprocess
import sys
import unicodedata

import jsonschema
import pytest
import yaml

import desk
from scenarios.catalogue.authoring import TEMPLATE, check, new_file
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import LIBRARY
from scenarios.files.schema import scenario_schema
from scenarios.files.source import ScenarioError
from tests.scenarios.files.fuzzing import try_one
from tests.support import sizes

CLEAN = TEMPLATE.read_text(encoding="utf-8").replace("Aldergate Bank", "Crédit Zürichois")


def changed(*changes):
    text = CLEAN
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (folder := tmp_path / "études").mkdir(exist_ok=True)
        (path := folder / "mon exercice é.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


SAME = {
    "a byte order mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "accents as separate characters": unicodedata.normalize("NFD", CLEAN),
    "blank lines and trailing spaces": "\n\n" + CLEAN.replace("\n", "  \n\n"),
    "a code fence": f"```yaml\n{CLEAN}```\n",
    "document markers": f"---\n{CLEAN}...\n",
    "JSON": json.dumps(yaml.load(CLEAN, yaml.BaseLoader)),
    "capitals and spaces in names": changed(
        ("kind: funding_quote", "kind: Funding Quote"), ("form: club_loan", "form: Club-Loan")
    ),
    "ids in lower case": changed(("id: Q-1,", "id: q-1,"), ("client: PTY-2", "client: ' pty-2 '")),
    "grouped digits": changed(
        ("threshold: 100m", "threshold: '100,000,000'"), ("capacity: 200m", "capacity: USD 0.2bn")
    ),
    "other ways to write a rate": changed(("130bp", "1.3 %")),
    "other ways to write a date": changed(
        ("2027-01-11", "11 Jan 2027"), ("deadline: day 4 16:00", "deadline: 14/01/2027 4pm")
    ),
    "a list without brackets": changed(
        ("use: [small-desk]", "use: small-desk"), ("forms: [club_loan]", "forms: club_loan")
    ),
    "optional fields left empty": changed(
        ("years: 5}", "years: 5, currency: , classification: null}"), ("use:", "holidays:\nuse:")
    ),
    "an anchor and a merge": changed(
        ("- {id: Q-1, kind", "- &quote {id: Q-1, kind"), ("{id: Q-2, kind: funding_quote, ", "{<<: *quote, id: Q-2, ")
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_it_draws_as_the_clean_file_does(saved, form):
    clean = load(saved(CLEAN)).draw(5)
    assert "Crédit Zürichois" in [each["title"] for each in clean["days"][0]["documents"]]
    assert load(saved(SAME[form])).draw(5) == clean


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16be"])
def test_a_file_in_another_encoding_is_refused_until_that_is_named(saved, encoding):
    line = CLEAN[: CLEAN.index("é")].count("\n") + 1
    clean, path = load(saved(CLEAN)).draw(5), saved(CLEAN.encode(encoding))
    (mistake,) = check(str(path), 0).mistakes
    assert (mistake.line, "UTF-8" in mistake.message, "--encoding" in mistake.message) == (line, True, True)
    assert load(path, encoding).draw(5) == clean
    assert check(str(path), 0, encoding)[:2] == ([], [])
    assert desk.start(path, seed=5, encoding=encoding).verify()


def test_a_named_encoding_covers_ones_own_blocks_and_a_copy_is_utf8(tmp_path):
    (tmp_path / "blocks").mkdir()
    (tmp_path / "blocks" / "own.yaml").write_bytes("summary: Il coûte 5 €".encode("cp1252"))
    text = "id: mine\ntitle: Société\nuse: [small-desk, own]\nstart: 2027-01-11\ncheckpoints: 1\n"
    (path := tmp_path / "mine.yaml").write_bytes(f"{text}routine: [{{ask: cash_after_dues}}]".encode("cp1252"))
    new_file(copy := tmp_path / "elsewhere" / "copy.yaml", load(path, "cp1252"))
    assert [load(copy).draw()[key] for key in ("title", "summary")] == ["Société", "Il coûte 5 €"]


def test_a_file_changes_a_document_that_a_blocks_day_brings(tmp_path):
    change = "days:\n  - {day: 2, documents: [{id: OB-1, amount: 7m}]}\n"
    (path := tmp_path / "mine.yaml").write_text(f"id: mine\nuse: [stress-root]\n{change}", encoding="utf-8")
    (deposit,) = load(path).draw()["days"][1]["documents"]
    assert (deposit["title"], deposit["fields"]["amount"]) == ("Deposit of Halvard Shipping", "7000000.00")


MISTAKES = [
    ("checkpoints: 4", "checkpionts: 4", "Did you mean 'checkpoints'?"),
    ("price_limit: 130bp", "price_limt: 130bp", "Did you mean 'price_limit'?"),
    ("kind: request", "kind: reqest", "Did you mean 'request'?"),
    ("kind: request", "knid: request", "Did you mean 'kind'?"),
    ("form: club_loan", "form: club_laon", "Did you mean 'club_loan'?"),
    ("use: [small-desk]", "use: [smal-desk]", "Did you mean 'small-desk'?"),
    ("client: PTY-2", "client: PTY-22", "Did you mean 'PTY-2'?"),
    ("client: PTY-2", "client: ACC-1", "a party is needed"),
    ("ask: all_in_price", "ask: allin_price", "Did you mean 'all_in_price'?"),
    ("${spread + 30bp}", "${sprad + 30bp}", "Did you mean 'spread'?"),
    ("set: {decision:", "set: {decison:", "Did you mean 'decision'?"),
    ("about: REQ-1, set", "about: REQ-7, set", "Did you mean 'REQ-1'?"),
    ("pool: companies", "pool: compnies", "Did you mean 'companies'?"),
    ("  decision: approved", "  equty: 5m\n  decision: approved", "Did you mean 'equity'?"),
    ("years: 5}", "years: 5, years: 6}", "repeated"),
    ("{id: Q-2,", "{id: Q-1,", "already used on line"),
    ("130bp", "130", "ambiguous as a rate"),
    ("threshold: 100m", "threshold: '1,500'", "could be 1500 or 1.500"),
    ("threshold: 100m", "threshold: 100,000", "put quotes round"),
    ("threshold: 100m", "threshold: 100,000,000", "put quotes round"),
    ("title: Club loan", "title: Club loan, revised", "put quotes round"),
    ('amount: "${amount}"', "amount: ${amount}", "put quotes round"),
    ("2027-01-11", "03/04/2027", "day or month could come first"),
    ("2027-01-11", "2027-02-29", "not a day of the calendar"),
    ("deadline: day 4 16:00", "deadline: day 4", "needs a date and a time"),
    ("day: ${1 + answer_days}", "day: 5", "never reached"),
    ("day: ${1 + answer_days}", "day: ${2 + answer_days * 2 - 2 + (1 if amount > 150m else 0) * 9}", "(with --seed"),
    ("set: {decision: refused}", "set: {decision: approved}", "changes nothing"),
    ("  - {ask: all_in_price", "\t- {ask: all_in_price", "not tabs"),
    ("checkpoints: 4", "checkpoints: 2001", "2000 checkpoints"),
    ("capacity: 200m", "capacity: 1" + "0" * 24, "24 digits"),
]


@pytest.mark.parametrize(("old", "new", "advice"), MISTAKES)
def test_a_mistake_gets_its_file_its_line_and_advice(saved, old, new, advice):
    path = saved(changed((old, new)))
    first = check(str(path), 6).mistakes[0]
    assert (first.file, first.line) == (str(path), CLEAN[: CLEAN.index(old)].count("\n") + 1)
    assert advice in first.message


def test_one_reading_reports_every_mistake_and_no_echo(saved):
    path = saved(changed(("130bp", "130"), ("form: term_loan", "form: loan"), ("threshold: 100m", "threshold: much")))
    assert [each.message.split(":")[0] for each in check(str(path), 0).mistakes] == ["threshold", "price_limit", "form"]


def test_a_mistake_that_only_a_twin_meets_says_so(saved):
    (mistake,) = check(str(saved(changed(("set: {decision: refused}", "set: {decision: maybe}")))), 3).mistakes
    assert mistake.message.endswith("(with --twin refused)")


def test_a_mistake_in_a_block_names_the_block(saved):
    path = saved(changed(("use: [small-desk]", "use: [small-desk, mine]")))
    (block := path.parent / "blocks" / "mine.yaml").parent.mkdir()
    block.write_text("documents:\n\n  - {id: PTY-9, kind: party, type: bank, rating: Z}\n")
    assert [each[:2] for each in check(str(path), 0).mistakes] == [(str(block), 3)]


@pytest.mark.parametrize(
    ("start", "written", "expected"),
    [
        ("2027-01-29", "day 2 16:00", "2027-02-01T16:00"),  # Friday, then Monday.
        ("2027-01-30", "day 1 16:00", "2027-02-01T16:00"),  # A start on Saturday rolls forward.
        ("2027-01-11", "2027-01-16 16:00", "2027-01-18T16:00"),  # So does a cutoff on one,
        ("2027-01-11", "day 1 + 3 months 16:00", "2027-04-12T16:00"),  # and one that counting lands on a Sunday.
        ("2027-12-22", "day 3 16:00", "2027-12-28T16:00"),  # Over two holidays and a weekend.
        ("2028-01-31", "day 1 + 1 month 16:00", "2028-02-29T16:00"),
        ("2028-02-29", "day 1 + 1 year 16:00", "2029-02-28T16:00"),
        ("2027-01-11", "2026-10-31 + 8 months 16:00", "2027-06-30T16:00"),
    ],
)
def test_dates_count_and_roll_by_the_stated_rule(saved, start, written, expected):
    holidays = "holidays: [2027-12-24, 2027-12-27]\n"
    text = holidays + changed(("2027-01-11", start), ("deadline: day 4 16:00", f"deadline: {written}"))
    request = next(each for each in load(saved(text)).draw()["days"][0]["documents"] if each["id"] == "REQ-1")
    assert request["fields"]["deadline"] == expected


def test_an_entry_repeats_until_its_last_day_and_knows_the_day(saved):
    text = changed(("days:\n  - day", 'days:\n  - {day: 2, until: 4, notices: ["Day ${today}"]}\n  - day'))
    assert [day["notices"][:1] for day in load(saved(text)).draw()["days"]] == [[], ["Day 2"], ["Day 3"], ["Day 4"]]


CODE = [
    "!!python/object/apply:pathlib.Path.touch [!!python/object/apply:pathlib.Path [MARK]]",
    "!include MARK",
    "\"${open('MARK', 'w')}\"",
    "\"${__import__('pathlib').Path('MARK').touch()}\"",
    "\"${[open('MARK', 'w') for each in 'a']}\"",
    "\"${(lambda: open('MARK', 'w'))()}\"",
    '"${client.__class__}"',
    "\"${f'{amount}'}\"",
    '"${9 ** 9 ** 9}"',
    "\"${'a' * 999999999999}\"",
]


@pytest.mark.parametrize("title", CODE)
def test_a_file_cannot_run_code(saved, tmp_path, title):
    mark = tmp_path / "mark"
    with pytest.raises(ScenarioError):
        load(saved(changed(("My drill", title.replace("MARK", str(mark)))))).draw()
    assert not mark.exists()


def test_other_template_languages_stay_text(saved):
    title = "{{ 7 * 7 }} {0.__class__} %(id)s $HOME"
    assert load(saved(changed(("My drill", f"'{title}'")))).draw()["title"] == title


def doubling(first, step, count):
    return first + "".join(step.replace("NEW", f"v{n + 1}").replace("OLD", f"v{n}") for n in range(count))


BOMBS = {
    "once aliases are expanded": doubling("pools:\n  v0: &v0 [x, x]\n", "  NEW: &NEW [*OLD, *OLD, *OLD]\n", 60),
    "MiB once aliases": doubling("pools:\n  v0: &v0 {}\n", "  NEW: &NEW {<<: [*OLD, *OLD], a: *OLD}\n", 60),
    "lists and mappings": doubling("pools:\n  v0: &v0 {}\n", "  NEW: &NEW [*OLD, *OLD]\n", 19),
    "32 levels": doubling("pools:\n  v0: &v0 x\n", "  NEW: &NEW [[[[[[[[[[*OLD]]]]]]]]]]\n", 200),
    "nesting": "title: " + "[" * 200_000,
    "10 MiB for a scenario file": "#" * (10 * 2**20 + 1),
    "20000 characters": changed(("variables:\n", doubling("variables:\n  v0: x\n", "  NEW: ${OLD}${OLD}\n", 45))),
    "once variables are filled in": changed(
        ("variables:\n", f"variables:\n  long: {'x' * 19_000}\n"), ("notices: [", "notices: [" + '"${long}", ' * 9000)
    ),
    "100000 events": changed(
        ("checkpoints: 4", "checkpoints: 2000"),
        ("days:\n  - day", f"days:\n  - {{day: 1, until: 2000, notices: [{'a, ' * 9000}]}}\n  - day"),
    ),
    "at most 24 digits": changed(("variables:\n", doubling("variables:\n  v0: 9\n", "  NEW: ${OLD * OLD}\n", 45))),
    "depends on itself": changed(("decision: approved", "decision: ${decision}")),
}
CAPPED = """
import json, resource, sys
from scenarios.catalogue.authoring import check

resource.setrlimit(resource.RLIMIT_AS, (512 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
print(json.dumps([check(path, 0).mistakes[0].message for path in sys.argv[1:]]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's.")
def test_limits_hold_under_a_cap_on_memory_and_time(tmp_path):
    paths = [tmp_path / f"{number}.yaml" for number in range(len(BOMBS))]
    for path, text in zip(paths, BOMBS.values(), strict=True):
        path.write_text(text, encoding="utf-8")
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    for limit, message in zip(BOMBS, json.loads(done.stdout), strict=True):
        assert limit in message


@sizes(20, 60)
def test_damage_gives_a_message_or_a_run(tmp_path, size):
    assert {try_one(number, tmp_path) for number in range(size)} == {True, False}


@pytest.fixture(scope="module")
def validator():
    jsonschema.Draft202012Validator.check_schema(schema := scenario_schema())
    return jsonschema.Draft202012Validator(schema)


def test_every_shipped_file_fits_the_schema(validator):
    for path in (TEMPLATE, *LIBRARY.rglob("*.yaml")):
        data = yaml.load(path.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        assert [each.message for each in validator.iter_errors(data)] == [], path.name


@pytest.mark.parametrize(
    "change",
    [
        *(each[:2] for each in MISTAKES[:5]),
        ("ask: all_in_price", "ask: allin_price"),
        ("ask: all_in_price", "ask: all_in_price, conclude: has_title"),
        ("checkpoints: 4", "checkpoints: 2001"),
        (", years: 5}", "}"),
        ("{id: Q-1, spread", "{id: Q-1, sprad"),
        ("id: template\n", ""),
        ("step: 5m", "stp: 5m"),
        ('decision: "${decision}"', "decision: maybe"),
    ],
)
def test_the_schema_refuses_what_an_editor_can_catch(validator, change):
    assert not validator.is_valid(yaml.safe_load(changed(change)))
