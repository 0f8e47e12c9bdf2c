"""What `desk check` warns of, and the limits on expressions."""

import pytest

import desk
from scenarios.catalogue.authoring import TEMPLATE, check
from scenarios.catalogue.scenario import LIBRARY
from scenarios.files.misreadings import misreadings
from tests.support import case_file


def warnings(path):
    lines = path.read_bytes().split(b"\n")
    return [(lines[each.line - 1].decode("latin-1").strip(), each.message) for each in check(str(path), 0).warnings]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("title: Drill #3", "title is read as 'Drill'"),
        ("title: Drill # 3", "title is read as 'Drill'"),
        ("summary: #1 of three", "summary is read as ''"),
        ("days:\n- day: 1\n  notices:\n  - Ring desk #B today.", "notices is read as 'Ring desk'"),
        ("days:\n- day: 1\n  notices: [Dearer, by 1,500 dollars a day.]", "notices is read as 3 items"),
        ("days:\n- {day: 1, notices: [Rates rose, and so did fees.]}", "notices is read as 2 items"),
        ("pools:\n  sizes: [1,500, 2,000]", "sizes is read as 4 items"),
        ("variables:\n  ois: {value: 70bp, from: 50bp, to: 90bp}", "ois is drawn as 50bp on every seed"),
        ("variables:\n  ois: {value: 70bp, from: 50bp, to: 90bp, step: 1}", "a step of 1 passes 90bp"),
    ],
)
def test_text_that_yaml_cuts_or_splits_is_warned_of_on_its_line(tmp_path, body, words):
    ((line, message),) = warnings(case_file(tmp_path, body))
    assert line == body.split("\n")[-1].strip()
    assert words in message


def test_what_is_read_as_meant_gets_no_warning(tmp_path):
    body = """
    title: "Drill #3"  # The third.
    summary: A drill. # Short.
    pools: {sizes: [100, 200], ids: [Q-1,Q-2]}
    days:
      - {day: 1, notices: ["Dearer, by 1,500 dollars.", One thing., Another.]}
    """
    assert warnings(case_file(tmp_path, body)) == []
    assert [each for path in (TEMPLATE, *LIBRARY.rglob("*.yaml")) for each in misreadings(path)] == []


def test_a_stray_byte_in_a_utf8_file_is_pointed_at(tmp_path):
    path = case_file(tmp_path, "title: Société Générale\n")
    path.write_bytes(path.read_bytes() + b"summary: It\x92s short.\n")
    (mistake,) = check(str(path), 0).mistakes
    assert path.read_bytes().split(b"\n")[mistake.line - 1].startswith(b"summary")
    assert "0x92 is not UTF-8" in mistake.message


def test_a_file_in_a_named_encoding_gets_its_warnings_too(tmp_path):
    path = case_file(tmp_path)
    path.write_bytes(path.read_bytes() + "title: Café #3\n".encode("cp1252"))
    assert ["read as 'Café'" in each.message for each in check(str(path), 0, "cp1252").warnings] == [True]


def chained(folder, count, expression):
    """Each variable uses the one after it, so all of them are being worked out at once."""
    lines = [f"  v{n}: '${{" + expression.format(f"v{n + 1}") + "}'" for n in range(count)]
    return case_file(folder, "\n".join(["title: ${v0}", "variables:", *lines, f"  v{count}: 0"]))


@pytest.mark.parametrize(
    ("count", "expression", "limit"),
    [
        (1, "-" * 490 + "{}", "300 nested operations"),
        (20, "-" * 40 + "{}", "300 nested operations"),
        (20, "min(" * 20 + "{}" + ")" * 20, "300 nested operations"),
        (1, "(" * 201 + "{}" + ")" * 201, "200 nested brackets"),
        (60, "{} + 1", "50 variables"),
    ],
    ids=["signs", "signs in a chain", "calls in a chain", "brackets", "chain"],
)
def test_nesting_past_a_limit_is_refused_by_name(tmp_path, count, expression, limit):
    with pytest.raises(desk.DeskError, match=f"over the limit of {limit}"):
        desk.start(chained(tmp_path, count, expression))


@pytest.mark.parametrize(
    ("count", "expression", "value"),
    [
        (50, "{} + 1", "50"),
        (1, "{}" + "+1" * 240, "240"),
        (1, "-" * 298 + "{}", "0"),
        (10, "min(" * 26 + "{}" + ")" * 26, "0"),
    ],
    ids=["chain", "sum", "signs", "calls"],
)
def test_nesting_up_to_the_limits_is_worked_out(tmp_path, count, expression, value):
    assert desk.start(chained(tmp_path, count, expression)).session.packet()["title"] == value
