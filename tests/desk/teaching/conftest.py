import shutil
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


@pytest.fixture(scope="session")
def three_runs(tmp_path_factory):
    scenario, folder = case(tmp_path_factory.mktemp("case")), tmp_path_factory.mktemp("runs")
    for name, agent in (("Ana", careful), ("Bo", careless), ("Zoë", careless)):
        run_of(scenario, agent, path=folder / f"{name}.desk", label=name)
    return folder


@pytest.fixture
def hand_ins(tmp_path, three_runs):
    return shutil.copytree(three_runs, tmp_path / "class")


@pytest.fixture
def class_of(command, monkeypatch):
    """Runs `desk class` with these options, but in place of serving, enrols these names."""
    site = pytest.importorskip("desk.teaching.web.classes").ClassSite

    def begin(names, *options):
        def enrol_them(self, listener, announce):
            announce()
            for name in names:
                self._class.enrol(name)

        monkeypatch.setattr(site, "serve", enrol_them)
        return command("class", *options, "--port", 0)

    return begin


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
