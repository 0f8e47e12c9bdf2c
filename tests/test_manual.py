"""The manual's examples are what we promise. They are read from its pages, so a new one needs no new test."""

import os
import re
import socket
import sys
from pathlib import Path

import pytest

from tests.manual import Example, Reader, check_options, examples_in, mentions_in

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def reader(tmp_path, monkeypatch):
    connect = socket.socket.connect

    def offline(self, address):
        assert self.family not in (socket.AF_INET, socket.AF_INET6), f"An example tried to connect to {address}."
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", offline)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield Reader(PAGES)
    for script in tmp_path.glob("*.py"):
        sys.modules.pop(script.stem, None)


@every_page
def test_its_examples_work_in_the_order_given(page, reader):
    for example in examples_in(page):
        try:
            reader.follow(example)
        except Exception as error:
            error.add_note(f"In the example at {page.name}:{example.line}")
            raise


@every_page
def test_the_commands_and_options_that_it_mentions_exist(page):
    for words in mentions_in(page):
        check_options(words)


@every_page
def test_its_links_lead_to_a_page_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], target


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("sh", "desk plya practice", "no command plya"),
        ("sh", "desk play practice --sede 7", "No such option"),
        ("sh", "desk start practice --out a.desk && desk fork a.desk --day 9 --out b.desk", "exits 2"),
        ("python", "import desk\ndesk.begin('practice')", "no attribute 'begin'"),
        ("python", "import trl\nfrom desk.training import Missing", "cannot import name"),
        ("yaml", "id: broken\nuse: [no-such-block]", "no-such-block"),
    ],
)
def test_a_broken_example_is_caught(reader, language, text, words):
    with pytest.raises(Exception, match=words):
        reader.follow(Example(1, language, text))
