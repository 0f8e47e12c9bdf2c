"""Odd text, odd sizes, odd terminals, and leaving without warning."""

import os
import pty
import select
import signal
import subprocess
import sys
import time

import pytest
from textual.binding import Binding
from textual.color import Color
from textual.dom import DOMNode

from engine.core.errors import DeskError
from scenarios.runs.run import play_of, resume
from screens.open_run.run import OpenRun
from screens.play import pane_contents
from screens.widgets.rows import Rows
from tests.screens.driving import PATIENCE_S, SCENARIO, asynchronous, seated, small_run
from tests.screens.keying import point_at

DESK = [sys.executable, "-m", "desk"]


@asynchronous
async def test_markup_and_escape_codes_in_names_notes_and_errors_stay_text(tmp_path):
    odd = tmp_path / "odd.yaml"
    odd.write_text(SCENARIO.read_text().replace("title: Standby facility", r'title: "[/x][red]\e[2J"'))
    run = small_run(scenario=odd)
    run.session.notes("[/x] \x1b[31m")
    async with seated(run) as person:
        await point_at(person, "Q-3")
        for keys in ((), ("enter",), ("enter",)):
            await person.press(*keys)
            assert r"[/x][red]\x1b[2J" in await person.sees()
        await person.press(*"[/b]", "ctrl+s")
        assert "'[/b]' is not a finite number" in await person.sees()
        await person.press("escape", "n")
        assert r"[/x] \x1b[31m" in await person.sees()
        person.app.warn("[/toast]")
        await person.until(lambda: person.screen.query("Toast"))
        assert "[/toast]" in await person.sees()


@asynchronous
async def test_shrinking_to_nothing_and_back_loses_nothing():
    async with seated(small_run(), (120, 40)) as person:
        await person.press("down", "down", "enter", "8")
        for size, screen, words in (
            ((80, 24), "NumberForm", "Sources"),
            ((4, 4), "TooSmall", "Too"),
            ((80, 24), "NumberForm", "Sources"),
        ):
            await person.pilot.resize_terminal(*size)
            await person.until(lambda: person.at == screen)  # noqa: B023
            assert words in await person.sees()
        await person.press("4", "ctrl+s")
        assert person.draft.answers[0].value == "84"


@asynchronous
async def test_opening_in_a_terminal_that_is_too_small_says_so():
    async with seated(small_run(), (40, 10)) as person:
        await person.until(lambda: person.at == "TooSmall")
        await person.pilot.resize_terminal(80, 24)
        await person.until(lambda: person.at == "PlayScreen")


def test_no_command_needs_a_key_that_terminals_or_tmux_swallow():
    import screens.home.screen  # noqa: F401

    def descendants(kind):
        return [each for child in kind.__subclasses__() for each in (child, *descendants(child))]

    ours = [each for each in descendants(DOMNode) if each.__module__.startswith("screens.")]
    keys = {each.key for kind in ours for each in Binding.make_bindings(vars(kind).get("BINDINGS", ()))}
    assert len(keys) > 30
    assert {each for each in keys if "+" in each} <= {f"ctrl+{letter}" for letter in "gopqrs"}


@pytest.mark.parametrize("setting", ["dark", "light", "NO_COLOR"])
@asynchronous
async def test_every_word_stands_out_from_its_background(setting, monkeypatch):
    def luminance(colour):
        shares = (each / 255 for each in Color.from_rich_color(colour).rgb)
        linear = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in shares)
        return sum(weight * each for weight, each in zip((0.2126, 0.7152, 0.0722), linear, strict=True)) + 0.05

    if setting == "NO_COLOR":
        monkeypatch.setenv("NO_COLOR", "1")
    async with seated(small_run(day=2)) as person:
        for keys in ((*"t" * (setting == "light"), "2", "down"), ("h", "enter")):
            await person.press(*keys)
            shown = await person.sees()
            for strip in person.screen._compositor.render_strips():
                for words, style, _ in strip:
                    if any(map(str.isalnum, words)) and not style.color.is_default:
                        dim, bright = sorted(map(luminance, (style.color, style.bgcolor)))
                        assert bright / dim >= 3, words  # WCAG's least contrast for controls.
            # The cursor, a changed quote and a failed check each have a sign as well as a colour.
            assert "▌! Q-1" in shown or "✗ Turning point" in shown


@asynchronous
async def test_the_c_locale_gets_ascii(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    async with seated(small_run(day=2)) as person:
        for keys in (("2", "down"), ("p", "right", "right"), ("right",), ("right",), ("escape", "h", "enter")):
            await person.press(*keys)
            assert {each for each in await person.sees() if not each.isascii()} == set()


@asynchronous
async def test_a_long_ledger_writes_only_the_rows_in_view(monkeypatch):
    written, write = [], pane_contents.receipts.receipt_row
    monkeypatch.setattr(pane_contents.receipts, "receipt_row", lambda each: written.append(each) or write(each))
    async with seated(small_run()) as person:
        first = person.screen.open_run.receipts[0]
        person.screen.open_run.receipts = [first._replace(summary=f"Entry {number}.") for number in range(10_000)]
        await person.press("5", "left", "left", "down", "pagedown", "end")
        assert "Entry 0." in await person.sees()
        assert len(person.screen.query_one("#ledger", Rows).rows) == 10_000
        await person.press(*"/q-1", "enter")
    assert len(written) < 500


@asynchronous
async def test_half_a_form_and_the_notes_are_there_after_quitting(tmp_path):
    path = tmp_path / "run.desk"
    async with seated(small_run(path=path)) as person:
        await person.press("down", "down", "enter", *"80 + ", "escape", "n", *"Call", "ctrl+q")
    async with seated(resume(path)) as person:
        await person.press("n")
        assert "Call" in await person.sees()
        await person.press("escape", "down", "down", "enter", "end", "4", "ctrl+q")
    async with seated(resume(path)) as person:
        await person.press("down", "down", "enter")
        assert person.screen.values["value"] == "80 +4"


@asynchronous
async def test_a_file_that_cannot_be_written_is_reported_and_the_draft_stays_on_screen(monkeypatch):
    def full(*arguments):
        raise DeskError("The disk is full.")

    run = small_run()
    monkeypatch.setattr(play_of(run).store, "revise_aside", full)
    monkeypatch.setattr(play_of(run), "submit", full)
    async with seated(run) as person:
        await person.press("down", "enter", "2", "a", "enter", "h", "enter")
        assert "The disk is full." in await person.reads()
        assert any("not saved" in each.message for each in person.app._notifications)
        assert person.draft.conclusions


def test_a_killed_app_in_a_real_terminal_leaves_its_draft(tmp_path):
    path = tmp_path / "run.desk"
    small_run(path=path)
    ours, theirs = pty.openpty()
    size = {"COLUMNS": "80", "LINES": "24", "TERM": "xterm"}
    app = subprocess.Popen([*DESK, "play", path], stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | size)
    shown, deadline = bytearray(), time.monotonic() + PATIENCE_S

    def wait(condition):
        while not condition():
            assert time.monotonic() < deadline, shown[-2000:]
            assert app.poll() is None, shown[-2000:]
            if select.select([ours], [], [], 0.1)[0]:
                shown.extend(os.read(ours, 65536))

    try:
        wait(lambda: b"Has title" in shown)
        os.write(ours, b"\x1b[B\r2a")
        wait(lambda: '"title_holder"' in play_of(resume(path)).store.aside("draft"))
    finally:
        app.send_signal(signal.SIGKILL)
        app.wait()
        os.close(ours)
        os.close(theirs)
    assert [each.finding for each in OpenRun(resume(path)).draft.conclusions] == ["fails"]


def test_without_a_terminal_there_is_a_message_and_no_run():
    done = subprocess.run([*DESK, "play", SCENARIO], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "needs a terminal" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_run_through_the_app_can_be_piped_to_a_reader_that_leaves():
    command = [*DESK, "run", SCENARIO, "--agent", "hold-only", "--ui"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert child.stderr.read() == b""
