"""Shorthand for testing a rule at its edge and one step to each side.

An edit such as `Q-1.spread=130bp; Q-1.fee=` changes fields of a case's documents. An empty value removes the field.
"""

import json
from functools import cache

import pytest
import yaml

from tests.support import Table, case_file


@cache
def _parsed(text):
    return json.dumps(yaml.load(text, yaml.BaseLoader))


def edited(body, edits):
    case = json.loads(_parsed(body))
    documents = {each["id"]: each for each in case["documents"]}
    for edit in filter(str.strip, edits.split(";")):
        place, _, value = edit.strip().partition("=")
        name, _, field = place.partition(".")
        documents.setdefault(name, {"id": name})[field] = json.loads(_parsed(value)) or ""
    case["documents"] = list(documents.values())
    return "".join(f"{key}: {json.dumps(value)}\n" for key, value in case.items())


def table_on(folder, body, edits="", days=3):
    return Table(case_file(folder, edited(body, edits), days))


def steps(*shared, edit, gives):
    """One test case for each value in `gives`, which is put in place of the `{}` in the edit."""
    for value, expected in gives.items():
        edits = edit.replace("{}", value)
        yield pytest.param(*shared, edits, expected, id=" ".join([*(each for each in shared if _short(each)), edits]))


def _short(value):
    return isinstance(value, str) and "\n" not in value


def cents_around(amount, below, at, above):
    """What is expected a cent under a whole amount, at it, and a cent over it."""
    return {f"{amount - 1}.99": below, str(amount): at, f"{amount}.01": above}


def minutes_around(day, hour, before, at, after):
    return {f"day {day} {hour - 1:02}:59": before, f"day {day} {hour:02}:00": at, f"day {day} {hour:02}:01": after}


def days_around(day, before, on, after):
    return {f"day {day - 1}": before, f"day {day}": on, f"day {day + 1}": after}
