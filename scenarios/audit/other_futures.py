"""Draws that differ from a given one in what the future brings."""

from collections.abc import Mapping

from engine.core.book.draw import Draw, Script, dates_of, drawn_documents
from engine.core.values import Calendar, Day, Json
from engine.funding.day.morning import News
from engine.funding.documents import MandateRule, Risk


def risks_in(draw: Draw) -> dict[str, Risk]:
    return {each.id: each for each in drawn_documents(draw, Risk)}


def with_quiet_days(draw: Draw, count: int) -> Draw:
    """With more days at the end, on which no news comes."""
    calendar, last = Calendar(frozenset(draw["holidays"])), dates_of(draw)[-1]
    quiet = [News.none(calendar.add(last, n + 1)).script for n in range(count)]
    return {**draw, "days": [*draw["days"], *quiet]}


def without_surprises(draw: Draw, after: int) -> Draw:
    """After that day, nothing happens but the risks that were on the desk by then."""
    known = draw | {"days": draw["days"][:after]}
    risks = risks_in(known)
    later = []
    for script in draw["days"][after:]:
        quiet = News.none(Day(script["date"])).script
        quiet["outcomes"] = {name: happens for name, happens in script.get("outcomes", {}).items() if name in risks}
        for brings in (risks[name].brings for name, happens in quiet["outcomes"].items() if happens):
            quiet["documents"] += brings["documents"]
            quiet["amendments"] += brings["amendments"]
            quiet.setdefault("deals", []).extend(brings["deals"])
        later.append(quiet)
    return {**draw, "days": [*known["days"], *later]}


def without_outcomes(draw: Draw) -> object:
    """All that a draw says apart from how its stated odds come out. It is for comparing, and cannot be played."""
    risks = risks_in(draw)
    rules = drawn_documents(draw, MandateRule)
    states_odds = any(each.has(MandateRule.approves) or each.has(MandateRule.on_time) for each in rules)
    responses = [each for each in draw["responses"] if not (states_odds or each.get("to") == "enquiry")]
    return [own_events(each, risks) for each in draw["days"]], responses


def own_events(script: Script, risks: Mapping[str, Risk]) -> Json:
    """A day's events without those that risks brought, which are at the end of each list."""
    events: Json = {"deals": [], **script, "outcomes": None}
    for name in (name for name, happens in script.get("outcomes", {}).items() if happens):
        brings: Json = dict(risks[name].brings)
        events |= {key: events[key][: len(events[key]) - len(brought)] for key, brought in brings.items()}
    return events
