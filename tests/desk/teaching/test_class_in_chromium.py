"""A class as its learners meet it. These need Chromium on the PATH."""

import json
import shutil

import pytest

import desk
from scenarios.runs.run import play_of
from tests.desk.teaching.proxies import as_it_is, free_port, proxy, under_monday
from tests.serving import PATIENCE_S, until, words_in
from tests.teaching import HOSTILE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        # Drawing the terminal with WebGL in software would take most of the time.
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-3d-apis"])


class Visitor:
    """The terminal is a canvas, so what it shows is read from its socket."""

    def __init__(self, context):
        self.page, self.drawn = context.new_page(), b""
        self.page.set_default_timeout(1000 * PATIENCE_S)
        self.page.on("websocket", self._listen)

    def _listen(self, socket):
        self.drawn = b""
        socket.on("framereceived", self._take)

    def _take(self, frame):
        self.drawn += frame

    def join(self, url, name):
        self.page.goto(url)
        self.page.get_by_label("Your name").fill(name)
        self.page.get_by_role("button", name="Join").click()
        return self.sees("Day 1/3")

    def until(self, is_so):
        return until(is_so, lambda seconds: self.page.wait_for_timeout(1000 * seconds))

    def sees(self, words):
        self.until(lambda: words in words_in(self.drawn))
        return self

    def press(self, key, then):
        self.page.wait_for_selector(".-first-byte .xterm-helper-textarea:focus", state="attached")
        self.drawn = b""
        self.page.keyboard.press(key)
        return self.sees(then)

    def hold(self, day):
        self.press("h", f"End day {day}?").press("Enter", f"Day {day} is closed")
        return self.press("Enter", "Today")


@pytest.fixture
def visitor(browser):
    yield lambda: Visitor(browser.new_context(viewport={"width": 1200, "height": 720}))
    for context in browser.contexts:
        context.close()


def stored(folder, number):
    return play_of(desk.resume(folder / f"learner-{number:03}" / "run.desk"))


def test_two_learners_play_apart_through_a_reload_a_second_tab_and_a_restart(serve, visitor, scenario, tmp_path):
    server = serve("class", scenario, "--out", folder := tmp_path / "monday")
    ana, namesake = visitor().join(server.url, HOSTILE), visitor().join(server.url, HOSTILE)
    assert ana.page.url != namesake.page.url
    assert ana.page.locator("header bdi").inner_text() == HOSTILE

    ana.hold(1).press("n", "Notes")
    ana.page.keyboard.type("mind the price")
    ana.sees("mind the price").drawn = b""
    ana.page.reload()
    ana.sees("Day 2/3").press("n", "mind the price").press("Escape", "Today")
    assert [stored(folder, number).state.book.checkpoint for number in (1, 2)] == [2, 1]

    # The class's own link remembers her, and the second tab takes over from the first.
    again = Visitor(ana.page.context)
    again.page.goto(server.url)
    again.page.get_by_role("link", name="Carry on as").click()
    again.sees("Day 2/3")
    ana.page.get_by_text("open in another tab").wait_for()

    again.press("a", "Any action")
    again.page.keyboard.type("execute fin")
    again.sees("execute fin").press("Enter", "Amount")
    again.page.keyboard.press("Tab")
    again.page.keyboard.type("12345")
    again.sees("12345")
    assert server.stop() == 0
    assert "12345" in json.dumps(stored(folder, 1).store.aside("draft"))

    again.drawn = namesake.drawn = b""
    serve("class", scenario, "--out", folder, port=server.port)
    namesake.sees("Day 1/3")  # Both pages come back by themselves.
    again.sees("Day 2/3").press("a", "Any action")
    again.page.keyboard.type("execute fin")
    again.sees("execute fin").press("Enter", "12345")


def test_a_learner_plays_to_the_debrief_through_a_reverse_proxy(serve, visitor, scenario, tmp_path):
    outside, inside = free_port(), free_port()
    public = f"http://localhost:{outside}/monday"
    server = serve("class", scenario, "--out", tmp_path / "monday", "--public-url", public, port=inside)
    with proxy(outside, inside, under_monday):
        bo = visitor().join(server.url, "Bo").hold(1).hold(2).hold(3)
        assert bo.page.url.startswith(f"{public}/desk/")
        play = stored(tmp_path / "monday", 1)
        play.submit({"parent": play.state.state_hash, "claim": "incomplete"})
        with bo.page.expect_download() as download:
            bo.page.get_by_role("link", name="Download your debrief").click()
        assert "Bo" in download.value.path().read_text(encoding="utf-8")


def test_the_app_works_through_a_tunnel_on_another_port(serve, visitor, scenario):
    server, me = serve("web", scenario), visitor()
    with proxy(outside := free_port(), server.port, as_it_is):
        me.page.goto(server.url.replace(f"127.0.0.1:{server.port}", f"localhost:{outside}"))
        me.sees("Day 1/3").press("h", "End day 1?")
        me.page.reload()
        me.sees("Day 1/3")
