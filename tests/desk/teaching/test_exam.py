"""An exam's papers, its controls and its marks; and each way in to a class, served from this process."""

import asyncio
import csv
import json
import re
import shutil
from collections import Counter
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

import desk
from scenarios.runs.run import play_of, read_key
from scenarios.runs.saved import retry_of
from scenarios.teaching.classes import controls
from scenarios.teaching.classes.enrolment import Asked, class_in
from scenarios.teaching.classes.register import Standing, note_open, read_register
from tests.crashes import releases
from tests.screens.driving import asynchronous
from tests.serving import Tab
from tests.teaching import careful, careless, hold
from tests.worlds import line, request, world

aiohttp = pytest.importorskip("aiohttp")
RELEASED = Path(__file__).parents[2] / "stored" / "release-2"
TIME_UP = 4006


@asynccontextmanager
async def visiting(folder, asked):
    """A client that keeps cookies, as one browser does."""
    from aiohttp.test_utils import TestClient, TestServer

    from desk.address import Address
    from desk.teaching.web.classes import ClassSite
    from desk.teaching.web.site import Limits

    with class_in(folder, asked, url := "http://127.0.0.1/") as enrolment:
        site = ClassSite(Address("127.0.0.1", 80, url), Limits(40, 60), enrolment)
        async with TestClient(TestServer(site._application())) as client:
            yield client


async def joins(client, name, **form):
    response = await client.post("/", data={"name": name, **form})
    return response.url.path if response.status == 200 else response.status


async def page(client, path, **options):
    response = await client.get(path, **options)
    return response.status, await response.text()


def paper(folder, number):
    return desk.resume(folder / f"learner-{number:03}" / "run.desk")


def draws(folder):
    return [play_of(desk.resume(each)).header.draw for each in sorted(folder.glob("*/run.desk"))]


def test_each_learner_gets_a_keyed_draw_and_twins_are_dealt_evenly(class_of, scenario, tmp_path):
    for names in ("ABC", "DEF"):  # The second time, it is resumed.
        assert class_of(names, scenario, "--out", "exam", *["--protected"] * (names == "ABC"))[0] == 0
    dealt = draws(tmp_path / "exam")
    assert all(each["keyed"] for each in dealt) and len({each["seed"] for each in dealt}) == 6
    assert [{each["twin"] for each in dealt[first : first + 2]} for first in (0, 2, 4)] == [{None, "gentle"}] * 3


def test_a_removed_entry_gives_its_twin_back(scenario, tmp_path):
    with class_in(tmp_path / "exam", Asked(str(scenario), protected=True), "") as exam:
        twins = [exam.enrol("Ana").twin]
        for name in "BCDE":
            controls.set_removed(exam.folder, (stray := exam.enrol(name)).number, is_removed=True)
            twins.append(stray.twin)
    assert sorted(Counter(twins).values()) == [1, 4]


@pytest.mark.parametrize(
    ("options", "seeds", "twins"),
    [
        (["--seed", 4], 1, {None}),
        (["--twin", "gentle"], 2, {"gentle"}),
        (["--seed", 4, "--own-draws"], 2, {None, "gentle"}),
    ],
)
def test_a_seed_or_a_twin_that_is_named_is_everyones(class_of, scenario, tmp_path, options, seeds, twins):
    _, _, told = class_of("AB", scenario, "--out", "exam", "--protected", *options)
    dealt = draws(tmp_path / "exam")
    assert (len({each["seed"] for each in dealt}), {each["twin"] for each in dealt}) == (seeds, twins)
    assert ("Everyone has the same paper" in told) == (seeds == 1)


@asynchronous
async def test_no_route_shows_a_result_before_the_release_and_nobody_plays_after_it(scenario, tmp_path):
    async with visiting(folder := tmp_path / "exam", Asked(str(scenario), protected=True)) as client:
        ana, bo, stray = [await joins(client, name) for name in ("Ana", "Bo", "asdf")]
        assert await joins(client, " ANA ") == 409
        desk.agent("reference")(paper(folder, 1).session)
        hold(paper(folder, 2))
        for minutes in (0, 0.0001):
            controls.set_time_limit(folder, minutes)
            for path in ("/", ana, *(ana + each for each in ("review", "debrief", "debrief?attempt=run", "debriefs"))):
                assert not re.findall("(?i)qualified|of 100|turning point|gentle", (await page(client, path))[1]), path
            assert ana[1:] not in (await page(client, "/"))[1]
        assert await (await Tab.open(client, bo)).ending() == TIME_UP
        controls.set_time_limit(folder, 60)
        assert "terminal" in (await page(client, bo))[1]

        controls.set_removed(folder, 3, is_removed=True)
        controls.release(folder)
        assert [(await page(client, stray + each))[0] for each in ("", "ws", "debrief")] == [410] * 3
        assert await joins(client, "Late") == 409
        assert "Your mark is 100 of 100" in (await page(client, ana))[1]
        assert "Not qualified (unfinished)" in (await page(client, f"{bo}review"))[1]
        assert await (await Tab.open(client, bo)).ending() == TIME_UP
        status, debrief = await page(client, f"{bo}debrief")
        assert status == 200 and "Marked as it stood when the exam ended: 1 of 3 days" in debrief
        assert 'class="strip"' in debrief


@asynchronous
async def test_a_browser_that_leaves_as_it_connects_is_no_error(scenario, tmp_path, monkeypatch, caplog):
    from desk.teaching.web import site

    accept = site.accept

    async def too_late(request):
        request.transport.close()
        return await accept(request)

    monkeypatch.setattr(site, "accept", too_late)
    async with visiting(tmp_path / "class", Asked(str(scenario))) as client:
        with pytest.raises(aiohttp.ServerDisconnectedError):
            await client.ws_connect(await joins(client, "Ana") + "ws")
    assert caplog.records == []


@asynchronous
async def test_one_person_is_one_learner_and_can_sign_out(scenario, tmp_path):
    async with visiting(folder := tmp_path / "monday", Asked(str(scenario))) as client:
        ticket = re.search(r'name="ticket" value="(\w+)"', (await page(client, "/"))[1])[1]
        (ana,) = set(await asyncio.gather(*(joins(client, "Ana", ticket=ticket) for _ in range(2))))
        assert await joins(client, "Ana") == ana
        (cookie,) = client.session.cookie_jar
        for foreign in ("a,b=c", 'x={"a": 1}; $y=2', "big=" + "x" * 20_000):
            headers = {"Cookie": f"{foreign}; {cookie.key}={cookie.value}"}
            async with aiohttp.ClientSession() as other:
                assert ana[1:] in (await page(other, client.make_url("/"), headers=headers))[1]
        await client.post(f"{ana}sign-out")
        assert ana[1:] not in (await page(client, "/"))[1]
        assert await joins(client, "Ana", ticket=ticket) != ana
    assert len(read_register(folder).learners) == 2


@asynchronous
async def test_any_finished_attempts_debrief_can_be_had_during_a_retry(scenario, tmp_path):
    async with visiting(folder := tmp_path / "monday", Asked(str(scenario))) as client:
        ana = await joins(client, "Ana")
        assert (await page(client, f"{ana}debrief"))[0] == 409
        careless((first := paper(folder, 1)).session)
        note_open((again := retry_of(first, 1)).path)
        assert "<h2>Not qualified</h2>" in (await page(client, f"{ana}debrief"))[1]
        careful(again.session)
        note_open(retry_of(first, 1).path)
        links = re.findall(r'href="(debrief[^"]+)"', (await page(client, f"{ana}debriefs"))[1])
        verdicts = [re.search("<h2>(.*?)</h2>", (await page(client, ana + each))[1])[1] for each in links]
        assert verdicts == ["Not qualified", "Qualified (assisted)"]
        for name in ("run-retry-2", "../learner-001/run"):
            assert (await page(client, f"{ana}debrief", params={"attempt": name}))[0] == 409


@asynchronous
async def test_no_page_of_another_banks_case_says_meridian_or_dollars(command, tmp_path):
    path = world(tmp_path, request("REQ-1"), line("Q-1", 90), line("Q-2", 200), bank="Lindhaven Bank", currency="eur")
    async with visiting(folder := tmp_path / "exam", Asked(str(path), protected=True)) as client:
        ana = await joins(client, "Ana")
        desk.agent("always-dearest")(paper(folder, 1).session)
        shown = [(await page(client, each))[1] for each in ("/", ana)]
        controls.release(folder)
        shown += [(await page(client, ana + each))[1] for each in ("", "debrief")]
    shown += [command("report", folder)[1], command("handout", path, "--out", folder)[1]]
    shown += [each.read_text(encoding="utf-8") for each in (*folder.glob("*.html"), folder / "report.csv")]
    assert re.findall("(?i).{0,40}(?:usd|meridian|dollar)", text := " ".join(shown)) == []
    assert "Waste, EUR" in text and "the funding desk of Lindhaven Bank" in text


def test_the_report_gives_one_mark_each_and_the_marks_by_twin(class_of, command, scenario, tmp_path):
    class_of(["Ana", "Bo", "Cy", "Di", "asdf"], scenario, "--out", folder := tmp_path / "exam", "--protected")
    for number in (1, 2, 3):
        desk.agent("reference")(paper(folder, number).session)
    paper(folder, 1).fork(1, folder / "learner-001" / "what-if.desk")
    assert "is not yet released" in command("report", folder)[1]
    assert command("links", folder, "--remove", 5)[0] == command("release", folder)[0] == 0

    found = json.loads(command("report", folder, "--json")[1])
    with (folder / "report.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["name"], float(row["mark"]), row["verdict"], row["reasons"][:27]) for row in rows] == [
        *((name, 100, "Qualified", "") for name in ("Ana", "Bo", "Cy")),
        ("Di", 0, "Not qualified (unfinished)", "No action was ever accepted"),
    ]
    blank = rows[3]["twin"] or None
    means = {each["twin"]: (each["learners"], each["qualified"], each["mean_mark"]) for each in found["twins"]}
    assert means == {twin: (2, 1, 50) if twin == blank else (2, 2, 100) for twin in (None, "gentle")}
    assert [each["file"] for each in found["skipped"]] == ["learner-001/what-if.desk", "learner-005"]
    assert "Marks by twin" in (folder / "report.html").read_text(encoding="utf-8")

    listed = json.loads(command("links", folder, "--restore", 5, "--json")[1])
    assert (len(listed["learners"]), listed["released"], listed["joining"]) == (5, True, False)
    assert class_of([], scenario, "--out", folder, "--minutes", 30)[0] == 0 and read_register(folder).released


def test_a_change_that_makes_no_sense_is_refused(class_of, command, scenario, tmp_path):
    class_of([], scenario, "--out", "monday")
    class_of([], scenario, "--out", "exam", "--protected")
    assert command("release", "exam")[0] == 0
    before = [each.read_bytes() for each in tmp_path.glob("*/class.json")]
    for typed, cause in {
        "release monday": "not an exam",
        "release .": "not a class's folder",
        "links monday --minutes 5": "Only an exam",
        "links monday --remove 7": "Nobody has the number 7",
        "links exam --minutes -1": "at most",
        "links exam --minutes 5": "has been released",
        "links exam --open": "has been released",
    }.items():
        status, _, err = command(*typed.split())
        assert status == 2 and cause in err, typed
    assert [each.read_bytes() for each in tmp_path.glob("*/class.json")] == before


@asynchronous
async def test_an_exam_that_the_last_release_stored_is_withheld_timed_and_released(tmp_path):
    folder = shutil.copytree(RELEASED / "exam", tmp_path / "exam")
    dara = f"/desk/{json.loads((folder / 'class.json').read_bytes())['learners'][0]['token']}/"
    async with visiting(folder, Asked("payment-cutoff", key=read_key(RELEASED / "exam.key"), minutes=30)) as client:
        assert [(await page(client, dara + each))[0] for each in ("", "debrief")] == [200, 409]
        register = read_register(folder)
        assert all(register.ends_at(each) and register.standing(each) is Standing.OPEN for each in register.learners)
        controls.release(folder)
        assert "Your mark is" in (await page(client, dara))[1]


def test_a_kill_leaves_an_exam_released_or_not_and_its_papers_as_they_were():
    assert releases.crash(3)["kills"] == 3
