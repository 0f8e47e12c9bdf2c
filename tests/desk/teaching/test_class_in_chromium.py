"""A class as its learners meet it. These need Chromium on the PATH."""

import json
import re
import shutil
import signal

import pytest

import desk
from scenarios.runs.run import play_of
from scenarios.teaching.classes.register import read_register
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
        self.page, self.drawn, self.ever_drawn = context.new_page(), b"", b""
        self.page.set_default_timeout(1000 * PATIENCE_S)
        self.page.on("websocket", self._listen)

    def _listen(self, socket):
        self.drawn = b""
        socket.on("framereceived", self._take)

    def _take(self, frame):
        if isinstance(frame, bytes):
            self.drawn += frame
            self.ever_drawn += frame

    def asks_to_join(self, url, name):
        self.page.goto(url)
        self.page.get_by_label("Your name").fill(name)
        self.page.get_by_role("button", name="Join").dblclick()
        return self

    def join(self, url, name):
        self.asks_to_join(url, name)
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

    def claim_the_first_word(self, then):
        return self.press("Enter", "Incomplete").press("Enter", "Send the claim").press("Control+s", then)

    def hold(self, day):
        self.press("h", f"End day {day}?").press("Enter", f"Day {day} is closed")
        return self.press("Enter", "Today")


@pytest.fixture
def visitor(browser):
    yield lambda: Visitor(browser.new_context(viewport={"width": 800, "height": 540}))
    for context in browser.contexts:
        context.close()


def stored(folder, number):
    return play_of(desk.resume(folder / f"learner-{number:03}" / "run.desk"))


@pytest.mark.long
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
    again.page.keyboard.type("123")
    again.sees("123")
    server.process.send_signal(signal.SIGSTOP)  # To the page, this is a network that has gone quiet.
    try:
        again.page.keyboard.type("45")
        again.page.get_by_text("Not received by the desk: 45").wait_for()
    finally:
        server.process.send_signal(signal.SIGCONT)
    again.sees("12345").page.get_by_text("Not received").wait_for(state="hidden")

    assert server.stop() == 0
    again.page.get_by_text("nothing that you type now will reach it").wait_for()
    again.page.keyboard.type("67\n")
    assert "12345" in json.dumps(stored(folder, 1).store.aside("draft"))

    again.drawn = namesake.drawn = b""
    serve("class", scenario, "--out", folder, port=server.port)
    namesake.sees("Day 1/3")  # Both pages come back by themselves.
    again.sees("Day 2/3").page.get_by_text("type it again: 67[Enter]").wait_for()
    again.press("a", "Any action").page.keyboard.type("execute fin")
    again.sees("execute fin").press("Enter", "12345")

    with again.page.expect_popup() as popup:
        again.page.get_by_role("link", name="Download your debrief").click()
    popup.value.get_by_text("not ready yet").wait_for()
    again.page.get_by_role("button", name="Sign out").click()
    again.page.get_by_label("Your name").wait_for()
    assert "Carry on" not in again.page.content() and len(read_register(folder).learners) == 2


@pytest.fixture
def behind_a_proxy():
    """The address that visitors type, and the port to serve on."""
    outside, inside = free_port(), free_port()
    with proxy(outside, inside, under_monday):
        yield f"http://localhost:{outside}/monday", inside


@pytest.mark.long
def test_an_exam_shows_nothing_until_it_is_released(behind_a_proxy, serve, visitor, command, scenario, tmp_path):
    (public, port), folder = behind_a_proxy, tmp_path / "exam"
    server = serve("class", scenario, "--out", folder, "--protected", "--public-url", public, port=port)
    ana = visitor().asks_to_join(server.url, "Ana")
    ana.page.wait_for_url(f"{public}/desk/*/")
    link = ana.page.url
    ana.page.go_back()
    ana.page.get_by_label("Your name").fill("Ana")
    ana.page.keyboard.press("Enter")
    ana.sees("Day 1/3")
    assert (ana.page.url, ana.page.context.cookies()) == (link, [])

    ana.hold(1).hold(2).hold(3).press("C", "Your claim").claim_the_first_word("Your paper is in")
    ana.press("Escape", "Today").press("r", "Your paper is in")
    assert stored(folder, 1).state.claimed
    assert not re.findall(r"(?i)qualified|turning point|better move|mark \d|was sound|lost a", words_in(ana.ever_drawn))
    assert "debrief" not in ana.page.locator("header").inner_text()
    assert ana.page.request.get(f"{link}debrief").status == 409

    assert command("links", folder, "--minutes", 30)[0] == 0
    bo = visitor().join(server.url, "Bo").hold(1)
    bo.page.get_by_text(re.compile(r"2\d:\d\d left")).wait_for()
    assert command("links", folder, "--close", "--minutes", 0.001)[0] == 0
    for each in (ana, bo):
        each.page.get_by_role("heading", name="Time is up").wait_for()
    visitor().asks_to_join(server.url, "Cy").page.get_by_text("Joining is closed").wait_for()

    assert command("release", folder)[0] == 0
    bo.page.get_by_role("heading", name="Not qualified (unfinished)").wait_for()
    assert "Reached 1 of 3" in bo.page.content() and "open your desk" not in bo.page.content()
    ana.page.get_by_role("heading", name="Your mark is 0 of 100").wait_for()
    with ana.page.expect_download() as download:
        ana.page.get_by_role("link", name="Download your debrief").click()
    assert "Turning point" in download.value.path().read_text(encoding="utf-8")
    ana.page.get_by_role("link", name="open your desk").click()
    ana.sees("Finished").press("r", "urning point")

    assert command("report", folder)[0] == 0
    ana.page.set_viewport_size({"width": 390, "height": 800})
    ana.page.goto((folder / "report.html").as_uri())
    assert ana.page.evaluate("document.documentElement.scrollWidth") == 390
    verdict, label = (ana.page.locator(each).first.bounding_box() for each in ("td.whole", "svg text"))
    assert verdict["width"] > 300 and label["height"] >= 12


def test_the_app_works_through_a_tunnel_on_another_port(serve, visitor, scenario):
    server, me = serve("web", scenario), visitor()
    with proxy(outside := free_port(), server.port, as_it_is):
        me.page.goto(server.url.replace(f"127.0.0.1:{server.port}", f"localhost:{outside}"))
        me.sees("Day 1/3").press("h", "End day 1?")
        me.page.reload()
        me.sees("Day 1/3")
