"""The commands on one run, as a script meets them."""

import io
import json
import os
import shutil
import subprocess
import sys

import jsonschema
import pytest
import typer

from desk.cli import app, main
from tests.benchmarks.episode import recorded
from tests.support import played


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["desk", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as exit:
            main()
        return (int(exit.value.code or 0), *capsys.readouterr())

    return call


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return played("practice", path=tmp_path_factory.mktemp("runs") / "done.desk").path


def test_a_script_plays_a_day(cli):
    assert cli("start", "practice", "--out", "a.desk", "--seed", 7, "--label", "Zoë")[0] == 0
    packet = json.loads(cli("packet", "a.desk")[1])
    batch = f"parent: {packet['state_hash']}\nactions: [{{type: hold}}]\n".encode()
    for expected in ("accepted", "duplicate"):
        status, out, err = cli("submit", "a.desk", "-", stdin=batch)
        assert (status, json.loads(out)["status"], err) == (0, expected, "")
    status, out, _ = cli("submit", "a.desk", "-", stdin=b'{"parent": "stale"}')
    assert (status, json.loads(out)["errors"][0]["code"]) == (1, "stale_parent")
    report = json.loads(cli("grade", "a.desk", "--json")[1])
    assert (report["seed"], report["label"], report["reached"]) == (7, "Zoë", 1)
    assert all(each["text"] for each in json.loads(cli("packet", "a.desk", "--full")[1])["quotes"])


def test_the_exit_status_does_not_depend_on_the_score(cli):
    status, out, _ = cli("run", "practice", "--agent", "hold-only", "--label", "\x1b[31mred")
    assert (status, "NOT QUALIFIED" in out, "\x1b" in out) == (0, True, False)
    assert "\nQUALIFIED\n" in cli("run", "practice", "--agent", "reference")[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("packet", "nowhere.desk"), "cannot be opened"),
        (("packet", "."), "cannot be opened"),
        (("start", "practise", "--out", "a.desk"), "Did you mean 'practice'"),
        (("start", "practice", "--out", "no/such/folder.desk"), "cannot be created"),
        (("start", "practice", "--out", "a.desk", "--twin", "refusd"), "Did you mean 'refused'"),
        (("start", "practice", "--out", "a.desk", "--seed", "-1"), "whole number"),
        (("start", "practice", "--out", "a.desk", "--key-file", "none"), "key file"),
        (("run", "practice", "--agent", "refrence"), "Did you mean 'reference'"),
        (("schema", "bach"), "Did you mean 'batch'"),
        (("play", "practice"), "needs a terminal"),
        ((), "needs a terminal"),
    ],
)
def test_what_cannot_be_opened_exits_2_with_its_cause(cli, tmp_path, arguments, words):
    status, out, err = cli(*arguments)
    assert (status, out, words in err) == (2, "", True), err
    assert list(tmp_path.iterdir()) == []


def test_an_export_verifies_until_a_line_is_added_changed_or_missing(cli, finished, tmp_path):
    lines = cli("export", finished, "--format", "jsonl")[1].splitlines()
    kinds = [json.loads(line)["record"] for line in lines]
    assert (kinds[0], kinds.count("submission"), "receipt" in kinds) == ("header", 21, True)

    def verified(lines, newline="\n"):
        (tmp_path / "log.jsonl").write_bytes((newline.join(lines) + newline).encode())
        return cli("verify", "log.jsonl")[0]

    assert verified(lines) == verified(lines, "\r\n") == cli("verify", finished)[0] == 0
    changed = [line.replace("150000000.00", "150000001.00") for line in lines]
    for altered in (
        lines[1:],
        lines[:-1],
        lines[:-2] + lines[-1:],
        [*lines, lines[-1]],
        lines[:9] + lines[8:],
        changed,
    ):
        assert verified(altered) == 1


def test_an_export_never_overwrites_a_run(cli, finished):
    path = shutil.copy(finished, "mine.desk")
    assert cli("export", path, "--format", "jsonl", "--out", path)[0] == 2
    assert cli("verify", path)[0] == 0


def test_fork_counts_days_from_one(cli, finished):
    assert cli("fork", finished, "--day", 12, "--out", "b.desk")[0] == 0
    assert json.loads(cli("packet", "b.desk")[1])["checkpoint"] == 12
    assert cli("fork", finished, "--day", 0, "--out", "c.desk")[0] == 2


def test_the_schemas_describe_what_is_sent_and_returned(cli, finished):
    batch, packet, report = (json.loads(cli("schema", name)[1]) for name in ("batch", "packet", "report"))
    for each in recorded("practice").batches:
        jsonschema.validate(each, batch)
    jsonschema.validate(json.loads(cli("packet", finished)[1]), packet)
    jsonschema.validate(json.loads(cli("grade", finished, "--json")[1]), report)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"parent": "x", "actions": [{"type": "draw_facility"}]}, batch)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bad_calculator_line_costs_only_itself(cli, encoding):
    good = {"kind": "risk_weight", "exposure_class": "bank", "rating": "A"}
    lines = [
        json.dumps(good),
        "",
        '{"kind": "swaption"}',
        "{oops",
        '{"kind": "note_price", "coupon": NaN}',
        json.dumps(good),
    ]
    status, out, _ = cli("calc", stdin="\r\n".join(lines).encode(encoding))
    answers = [json.loads(line) for line in out.splitlines()]
    assert (status, ["error" in each for each in answers]) == (0, [False, True, True, True, False])
    assert answers[-1]["risk_weight"] == 0.3


@pytest.mark.parametrize(
    "layout",
    [
        lambda requests: "\r".join(map(json.dumps, requests)),
        lambda requests: "\n".join(["```jsonl", "// two banks", *map(json.dumps, requests), "```"]),
        lambda requests: json.dumps(requests, indent=2),
    ],
    ids=["old mac line ends", "fence and comment", "one list"],
)
def test_calculator_requests_are_read_however_the_file_was_saved(cli, tmp_path, layout):
    requests = [{"kind": "risk_weight", "exposure_class": "bank", "rating": rating} for rating in ("AA", "A")]
    (path := tmp_path / "requests.jsonl").write_bytes(layout(requests).encode())
    _, out, _ = cli("calc", str(path))
    assert [json.loads(line)["risk_weight"] for line in out.splitlines()] == [0.2, 0.3]


def test_output_piped_to_a_reader_that_stops_gives_no_traceback(finished):
    command = [sys.executable, "-m", "desk", "export", str(finished), "--format", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a POSIX shell")
@pytest.mark.parametrize(
    ("line", "status", "message"),
    [("agents >/dev/full", 2, "The output cannot be used: No space left on device.\n"), ("calc <&- >&-", 0, "")],
)
def test_a_full_or_closed_stream_gives_no_traceback(line, status, message):
    done = subprocess.run(["sh", "-c", f'"$0" -m desk {line}', sys.executable], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (status, message)


def test_a_fork_can_name_its_own_player(cli, finished):
    assert cli("fork", finished, "--day", 3, "--out", "b.desk", "--label", "Zoë")[0] == 0
    assert json.loads(cli("packet", "b.desk", "--json")[1])["checkpoint"] == 3
    assert json.loads(cli("grade", "b.desk", "--json")[1])["label"] == "Zoë"
    assert cli("verify", "b.desk")[0] == 0


def test_an_export_never_overwrites_a_key(cli, finished, tmp_path):
    (key := tmp_path / "mine.key").write_text("secret")
    assert (cli("export", finished, "--out", key)[0], key.read_text()) == (2, "secret")


def test_another_process_locale_and_time_zone_give_the_same_hash():
    environment = os.environ | {"PYTHONHASHSEED": "99", "LC_ALL": "C", "TZ": "Pacific/Kiritimati"}
    command = [sys.executable, "-m", "desk", "run", "practice", "--agent", "reference", "--seed", "3", "--json"]
    elsewhere = json.loads(subprocess.run(command, capture_output=True, env=environment, check=True).stdout)
    assert elsewhere["state_hash"] == played("practice", seed=3).grade().state_hash


def test_a_users_own_engine_module_gets_an_error_that_says_so(tmp_path):
    (tmp_path / "engine.py").write_text("")
    done = subprocess.run([sys.executable, "-c", "import desk"], capture_output=True, text=True, cwd=tmp_path)
    assert "engine.py is in the way" in done.stderr


def test_help_lists_every_command_once_under_those_who_use_it(cli):
    sections = [each.splitlines() for each in cli("--help")[1].split("\n\n") if each.startswith("For ")]
    listed = {heading: [row.split()[0] for row in rows] for heading, *rows in sections}
    assert sorted(name for names in listed.values() for name in names) == sorted(typer.main.get_command(app).commands)
    for users, name in (("learners", "play"), ("trainers", "class"), ("evaluators of agents", "eval")):
        assert name in listed[f"For {users}:"]
