"""Copies of shipped scenarios with a fact changed, as a trainer would make them."""

from scenarios.catalogue.scenario import LIBRARY


def edited(folder, scenario, *changes):
    """Each change is the text to find, exactly once, and what to put in its place."""
    text = (LIBRARY / f"{scenario}.yaml").read_text(encoding="utf-8")
    for old, new in changes:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    path = folder / f"edited-{len(list(folder.glob('edited-*')))}.yaml"
    path.write_text(text, encoding="utf-8")
    return path


def answer(table, measure, *about):
    return table.session.calculate({"kind": "book", "measure": measure, "about": list(about)})["value"]


def finding(table, relation, *about):
    return table.sound(relation, *about)["finding"]
