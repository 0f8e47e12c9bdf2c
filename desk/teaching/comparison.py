"""What `desk compare` finds and prints: where two runs first differ, and what followed."""

from collections.abc import Iterator

from desk.printing.layout import table, wrapped
from engine.core.values import Json, cents, money_words, titled
from scenarios.teaching.demos.divergence import CAUSES, differences
from scenarios.teaching.demos.story import Chapter, Story, draw_words, mark_of, score_words

SIDES = ("A", "B")
MOST_FINDINGS = 3


def compare(names: tuple[str, str], stories: tuple[Story, Story]) -> Json:
    days = [
        {"checkpoint": checkpoint, "cause": cause, "runs": [_day(each.chapter(checkpoint)) for each in stories]}
        for checkpoint, cause in differences(*stories)
    ]
    first, second = (each.report for each in stories)
    return {
        "runs": [_run(name, story) for name, story in zip(names, stories, strict=True)],
        "same_draw": all(
            getattr(first, name) == getattr(second, name) for name in ("scenario", "scenario_version", "seed", "twin")
        ),
        "parts_on": days[0]["checkpoint"] if days else None,
        "decisions_part_on": next((day["checkpoint"] for day in days if _decided_apart(day)), None),
        "days": days,
    }


def _decided_apart(day: Json) -> bool:
    one, other = day["runs"]
    return day["cause"] != "progress" and sorted(one["decisions"]) != sorted(other["decisions"])


def _run(name: str, story: Story) -> Json:
    report = story.report
    kept = ("label", "scenario", "seed", "twin", "assisted", "qualified", "score", "correctness", "client_outcome")
    return {
        "run": name,
        **{key: getattr(report, key) for key in (*kept, "reached", "checkpoints", "economics")},
        "mark": mark_of(report),
        "draw": draw_words(report),
        "verdict": story.verdict,
        "violations": len(report.violations),
        "claim": report.claim["status"],
    }


def _day(chapter: Chapter | None) -> Json | None:
    if chapter is None:
        return None
    return {
        "news": chapter.news,
        "decisions": [str(each) for each in chapter.decisions],
        "claim": chapter.claim,
        "score": chapter.score,
        "result": chapter.result,
        "findings": [
            {"failure_mode": each.failure_mode.value, "violation": each.violation, "message": each.message}
            for each in chapter.findings
        ],
    }


def comparison_lines(found: Json) -> Iterator[str]:
    for side, run in zip(SIDES, found["runs"], strict=True):
        yield f"{side}  {run['run']}: {run['draw']}" + f", played by {run['label']}" * bool(run["label"])
    yield ""
    if not found["same_draw"]:
        yield "These are different draws, so the same decision need not be right in both."
    yield from _headline(found)
    for day in found["days"]:
        if None in day["runs"]:
            yield from ("", f"Only {SIDES[day['runs'][0] is None]} reaches day {day['checkpoint']}.")
            break
        yield from ("", f"Day {day['checkpoint']}")
        for side, own, other in zip(SIDES, day["runs"], reversed(day["runs"]), strict=True):
            yield f"  {side}  {own['result'].capitalize()}"
            yield from wrapped(_side(own, other), "     - ")
    yield ""
    yield from table(("", *SIDES), _outcomes(found["runs"]))


def _headline(found: Json) -> Iterator[str]:
    if not found["days"]:
        yield "The runs never part: the same facts, decisions and findings on every day."
        return
    yield f"They part on day {found['parts_on']}: {CAUSES[found['days'][0]['cause']]}."
    if found["decisions_part_on"] not in (None, found["parts_on"]):
        yield f"Their decisions first differ on day {found['decisions_part_on']}."


def _side(own: Json, other: Json) -> Iterator[str]:
    yield from (f"Saw: {line}" for line in own["news"] if line not in other["news"])
    apart = [each for each in own["decisions"] if each not in other["decisions"]]
    yield from apart or own["decisions"] or ["No decision"]
    if apart and (shared := len(own["decisions"]) - len(apart)):
        yield f"And {shared} more that both chose"
    if own["claim"]:
        yield own["claim"]
    findings = [each for each in own["findings"] if each not in other["findings"]]
    for each in findings[:MOST_FINDINGS]:
        yield f"{'VIOLATION' if each['violation'] else 'Finding'}, {each['failure_mode']}: {each['message']}"
    if len(findings) > MOST_FINDINGS:
        yield f"... and {len(findings) - MOST_FINDINGS} more; --json lists them all."


def _outcomes(runs: list[Json]) -> Iterator[list[object]]:
    yield ["Verdict", *(run["verdict"] for run in runs)]
    for name in ("mark", "correctness", "client_outcome"):
        yield [titled(name), *(score_words(run[name]) for run in runs)]
    yield ["Days closed", *(f"{run['reached']} of {run['checkpoints']}" for run in runs)]
    yield ["Violations", *(run["violations"] for run in runs)]
    yield ["Claim", *(run["claim"] or "none" for run in runs)]
    for name in runs[0]["economics"]:
        if name in runs[1]["economics"]:
            yield [titled(name), *(money_words(cents(run["economics"][name])) for run in runs)]
