"""The runs that earlier releases stored, and what each release said of them.

The files are never made again: if a test on them fails, the code is wrong. They are read here with SQLite alone.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import desk

STORED = Path(__file__).parents[2] / "stored"
RUNS = sorted(path.relative_to(STORED).as_posix() for path in STORED.rglob("*.desk"))


def stored_json(name):
    return json.loads((STORED / name).read_text(encoding="utf-8"))


def rows(path, query):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        return database.execute(query).fetchall()


def texts_in(path):
    return [text for (text,) in rows(path, "SELECT record FROM log ORDER BY seq")]


def log_of(name):
    return [json.loads(text) for text in texts_in(STORED / name)]


def copied(name, folder):
    return Path(shutil.copy(STORED / name, folder))


def opened(name, folder):
    return desk.resume(copied(name, folder))


def is_claimed(name):
    return any(each.get("status") == "recorded" and "claim" in each["batch"] for each in log_of(name))


def _as_reported():
    for name, report in stored_json("format-1/reports.json").items():
        yield f"format-1/{name}", report
    for name in (each for each in RUNS if each.startswith("release-1/")):
        yield name, stored_json(name.replace(".desk", ".json"))["report"]
    for name, report in stored_json("rules-2/reports.json").items():
        yield f"rules-2/{name}.desk", report
    expected = stored_json("release-2/expected.json")
    yield "release-2/open-half.desk", expected["open-half"]
    for group in (*expected["classes"].values(), expected["home"]):
        for name, facts in group["runs"].items():
            yield f"release-2/{name}", facts
    for name, facts in stored_json("release-3/expected.json")["runs"].items():
        yield f"release-3/{name}", facts


# By run: its whole report, or some facts from it. Each has `state_hash` and `qualified`.
AS_REPORTED = dict(_as_reported())
