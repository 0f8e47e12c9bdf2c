import sys

import pytest

from desk.cli import main
from tests.serving import Server
from tests.teaching import careful, careless, case, run_of


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["desk", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return (int(exit.value.code or 0), *capsys.readouterr())

    return call


@pytest.fixture
def scenario(tmp_path):
    return case(tmp_path)


@pytest.fixture
def hand_ins(tmp_path, scenario):
    (folder := tmp_path / "class").mkdir()
    for name, agent in (("Ana", careful), ("Bo", careless), ("Zoë", careless)):
        run_of(scenario, agent, path=folder / f"{name}.desk", label=name)
    return folder


@pytest.fixture
def serve(tmp_path):
    """Starts servers, and stops whichever are left."""
    pytest.importorskip("textual_serve")
    started = []

    def start(*arguments, port=0):
        started.append(Server(*arguments, log=tmp_path / f"server-{len(started)}.log", port=port))
        return started[-1]

    yield start
    for each in started:
        each.stop()
        assert "Traceback" not in each.said
