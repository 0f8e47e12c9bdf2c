import json

import pytest

import desk
from scenarios.teaching.classes.enrolment import Asked, class_in
from scenarios.teaching.classes.register import name_as_typed, note_open, read_register
from tests.teaching import case

URL = "http://127.0.0.1:8000/"


def begun(folder, asked, *names):
    with class_in(folder, asked, URL) as enrolment:
        return [desk.resume(folder / enrolment.enrol(name).folder / "run.desk").grade() for name in names]


def test_all_play_one_draw_unless_each_is_given_their_own(tmp_path):
    same = begun(tmp_path / "same", Asked("late-approval"), "Ana", "Ana")
    own = begun(tmp_path / "own", Asked("late-approval", own_draws=True), "Ana", "Bo")
    assert same[0].state_hash == same[1].state_hash
    assert own[0].state_hash != own[1].state_hash
    assert len({each.token for each in read_register(tmp_path / "same").learners}) == 2


def test_a_resumed_class_keeps_its_terms_and_its_links(tmp_path):
    begun(tmp_path, Asked("late-approval", seed=7, own_draws=True, protected=True), "Ana")
    (ana,) = read_register(tmp_path).learners
    (tmp_path / "learner-002").mkdir()  # As a kill in the middle of joining leaves it.
    (bo,) = begun(tmp_path, Asked("late-approval"), "Bo")
    assert bo.protected
    assert [(each.number, each.token == ana.token) for each in read_register(tmp_path).learners] == [
        (1, True),
        (3, False),
    ]
    for asked, cause in ((Asked("late-approval", seed=8), "another --seed"), (Asked("w2"), "another scenario")):
        with pytest.raises(desk.DeskError, match=cause):
            begun(tmp_path, asked)


def test_an_edited_case_a_second_server_and_a_folder_in_use_are_refused(tmp_path):
    asked = Asked(str(case(tmp_path)))
    with class_in(tmp_path / "monday", asked, URL), pytest.raises(desk.DeskError, match="served already"):
        begun(tmp_path / "monday", asked)
    with pytest.raises(desk.DeskError, match="has files in it"):
        begun(tmp_path, asked)
    case(tmp_path, "Another loan")
    with pytest.raises(desk.DeskError, match="before an edit"):
        begun(tmp_path / "monday", asked)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:90], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: "[" * 9000, "is damaged"),
        (lambda text: text.replace('"number": 2', '"number": 1'), "one number"),
        (lambda text: text.replace('"number": 2', '"number": "../x"'), "learners.1.number"),
        (lambda text: json.dumps({"format": 3}), "newer format"),
    ],
)
def test_a_damaged_register_is_named_and_left_as_it_is(tmp_path, damage, cause):
    begun(folder := tmp_path / "monday", asked := Asked(str(case(tmp_path))), "Ana", "Bo")
    path = folder / "class.json"
    path.write_text(damaged := damage(path.read_text()))
    with pytest.raises(desk.DeskError, match=cause):
        begun(folder, asked)
    assert path.read_text() == damaged


def test_a_name_is_one_line_of_text():
    assert name_as_typed("  Zoe\u0308\r\n\x1bNg\u202e ") == "Zoë Ng"


def test_a_class_is_its_owners_alone_even_in_a_folder_that_was_open_to_all(tmp_path):
    (folder := tmp_path / "monday").mkdir()
    folder.chmod(0o777)
    begun(folder, Asked("late-approval"), "Ana")
    note_open(folder / "learner-001" / "run.desk")
    assert len(paths := [folder, *folder.rglob("*")]) >= 5
    assert [each for each in paths if each.stat().st_mode & 0o077] == []
