import re
from html.parser import HTMLParser

import pytest

import desk
from desk.exports.html import render
from desk.exports.html_charts import BOTTOM, TOP, by_day
from scenarios.runs.run import play_of
from tests.teaching import HOSTILE, careful, careless, case, play_day, run_of


class Page(HTMLParser):
    def __init__(self, run):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(source := render(play_of(run)))
        self.source = source

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_a_debrief_shows_the_mistake_and_the_fact_behind_it(scenario):
    page = Page(run_of(scenario, careless, label="Bo"))
    for words in ("Played by Bo", "Not qualified", "Execute financing REQ-1, Q-1", "is over the price limit"):
        assert words in page.text
    assert "spread: 150bp (was 80bp until 12 Jan 2027)" in page.text
    assert "<mark>150bp</mark>" in page.source
    assert "Opened on day 1 at version 1, never at this one" in page.text
    assert "Loan to Orlop Marine" in page.text.partition("Surviving obligations")[2]


def test_it_needs_no_other_file(scenario):
    page = Page(run_of(scenario, careless))
    assert page.tags.count("svg") == 4
    assert page.links and all(link.startswith("#") for link in page.links)
    assert not re.search(r"url\(|@import|https?:", page.source)


def test_markup_in_names_stays_text(tmp_path):
    page = Page(run_of(case(tmp_path, HOSTILE), careless, label=f'"></title>{HOSTILE}'))
    assert "script" not in page.tags
    assert f'Played by "></title>{HOSTILE}' in page.text
    assert f"REQ-1 v1, {HOSTILE}" in page.text


@pytest.mark.parametrize("days", [0, 1])
def test_an_unfinished_run_has_not_failed_to_claim(scenario, days):
    run = desk.start(scenario)
    for _ in range(days):
        play_day(run.session)
    text = Page(run).text
    assert f"Still in play: {days} of 3 days closed." in text
    assert "No closing claim" not in text


def test_exporting_changes_nothing(command, scenario, tmp_path):
    path = run_of(scenario, careful, path=tmp_path / "a.desk").path
    before = path.read_bytes()
    status, out, _ = command("export", path, "--format", "html")
    assert (status, out.lstrip()[:15], path.read_bytes()) == (0, "<!doctype html>", before)


def test_a_chart_spans_zero_and_skips_withheld_days():
    plot = by_day([40e6, None, -10e6], 4)
    assert [level.label for level in plot.levels] == ["-20m", "0", "20m", "40m"]
    assert [point.day for point in plot.points] == [1, 3]
    assert [point.y for point in plot.points] == pytest.approx([TOP, BOTTOM - (BOTTOM - TOP) / 6], abs=0.01)


def test_a_debrief_leads_with_the_mark_and_the_turning_point_in_plain_words():
    desk.agent("stale-plan")((run := desk.start("late-approval")).session)
    text = Page(run).text.partition("Funding Desk · Debrief")[2]
    assert text.index("Not qualified") < text.index("Mark, of 100") < text.index("Turning point: day 3")
    assert text.index("Turning point: day 3") < text.index("Better: Fund") < text.index("day by day")
    assert "13 Jan 2027 is the last day to trade Q-22" in text
    assert not re.findall(r"\b[a-z]+_[a-z_]+\b", text)


@pytest.mark.parametrize("protected", [False, True])
def test_a_day_that_lost_a_client_is_not_green_however_well_it_was_answered(scenario, protected):
    run = desk.start(scenario, protected=protected)
    for _ in range(3):
        play_day(run.session)
    source = Page(run).source
    assert re.search(r'<rect class="bad"[^>]*><title>Day 3: lost a matter, answers 100', source)
    assert re.findall(r'class="pill (\w+)">([^<]+)', source)[2] == ("bad", "lost a matter")
