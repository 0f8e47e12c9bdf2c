"""Labels that could steer a display, and streams without end, as the commands meet them."""

import pytest

import desk
from desk import files
from engine.core.text import streams
from engine.core.text.reading import MIB
from screens.widgets.text import text
from tests.desk.test_cli import cli  # noqa: F401 - a fixture
from tests.screens.driving import SCENARIO

LABEL = "A\x1b[2J\nQUALIFIED\u202eB"
SPELT = r"A\x1b[2J\nQUALIFIED\u202eB"


def test_a_label_stays_text_everywhere(cli, tmp_path):  # noqa: F811
    (tmp_path / "class").mkdir()
    path = desk.start(SCENARIO, path=tmp_path / "class" / "a\n\u202e.desk", label=LABEL).path
    (tmp_path / "class" / "b\nQUALIFIED").write_text("no run")
    for command in (
        ("grade", path),
        ("export", path, "--format", "html"),
        ("compare", path, path),
        ("report", "class"),
    ):
        status, printed, _ = cli(*command)
        assert status == 0
        assert r"A\x1b[2J" in printed
        assert not {"\x1b", "\u202e"} & set(printed)
        assert "\nQUALIFIED" not in printed
    assert text(LABEL, (LABEL, "bold")).plain == SPELT * 2


@pytest.mark.parametrize("command", ["calc", "verify"])
def test_an_endless_stream_is_refused_at_the_limit(cli, monkeypatch, command):  # noqa: F811
    monkeypatch.setattr(streams, "MAX_SKIPPED", 2 * MIB)
    monkeypatch.setattr(files, "MAX_EXPORT_BYTES", 2 * MIB)
    status, _, told = cli(command, "/dev/zero")
    assert status == 2
    assert "over the limit of 2 MiB" in told
