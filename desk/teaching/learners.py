"""A class's runs by learner: the first attempt and the best, with retries, hints, time and any copy."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from pathlib import PurePosixPath
from statistics import fmean

from desk.printing.layout import table, wrapped
from engine.core.log.records import Assist
from engine.core.session.play import Play
from engine.core.values import Json
from scenarios.runs.time_spent import time_spent
from scenarios.teaching.classes.origins import Origin, copies_of, original_of
from scenarios.teaching.classes.register import FIRST_ATTEMPT, Register
from scenarios.teaching.classes.room import minutes
from scenarios.teaching.demos.story import score_words


def effort(play: Play) -> Json:
    """The days with a hint, and the time, of this attempt alone, without those of the run that it branched from."""
    hinted: set[int] = set()
    for record in (each for each in play.records if isinstance(each, Assist)):
        if record.what == "fork":
            hinted.clear()
        elif record.what == "hint":
            hinted.add(record.checkpoint)
    seconds = time_spent(play.store).seconds
    return {"hints": len(hinted), "seconds": round(sum(seconds.values())) if seconds else None}


def by_first_attempt(origins: Sequence[Origin], register: Register | None) -> dict[str, list[Origin]]:
    """Each learner's runs, with the first attempt first. In a class, a learner's folder holds only their own."""
    enrolled = {each.folder for each in register.learners} if register else set()
    attempts: defaultdict[str, list[Origin]] = defaultdict(list)
    for run in sorted(origins, key=lambda each: bool(each.left_from)):
        folder = _folder(run.name)
        near = [each for each in origins if _folder(each.name) == folder] if folder in enrolled else origins
        original = original_of(run, near) if run.left_from else None
        attempts[(original or run).name].append(run)
    return dict(sorted(attempts.items()))


def learners(attempts: dict[str, list[Origin]], runs: Sequence[Json], register: Register | None) -> list[Json]:
    by_name, firsts = {run["run"]: run for run in runs}, [own[0] for own in attempts.values()]
    enrolled = {each.folder: each for each in register.learners} if register else {}
    found = []
    for name, origins in attempts.items():
        own, learner = [by_name[each.name] for each in origins], enrolled.get(_folder(name))
        timed = [run["seconds"] for run in own if run["seconds"] is not None]
        found.append(
            {
                "name": learner.name if learner else " ".join(origins[0].label.split()) or name,
                "first": own[0],
                "best": max(own, key=lambda run: (run["qualified"], run["claimed"], run["reward"])),
                "attempts": [run["run"] for run in own],
                "retries": len(own) - 1,
                "hints": sum(run["hints"] for run in own),
                "seconds": sum(timed) if timed else None,
                "copies": copies_of(origins[0], firsts),
            }
        )
    return found


def by_twin(found: Sequence[Json]) -> list[Json]:
    """The marks of the first attempts at each twin, so that an uneven paper shows. Empty if nobody played a twin."""
    papers: defaultdict[tuple[str, str], list[Json]] = defaultdict(list)
    for first in (each["first"] for each in found):
        papers[first["scenario"], first["twin"] or ""].append(first)
    twins = []
    for (scenario, twin), runs in sorted(papers.items()):
        marks = sorted((run["mark"] for run in runs if run["mark"] is not None), reverse=True)
        twins.append(
            {
                "scenario": scenario,
                "twin": twin or None,
                "learners": len(runs),
                "qualified": sum(run["qualified"] for run in runs),
                "mean_mark": round(fmean(marks), 4) if marks else None,
                "marks": marks,
            }
        )
    return twins if any(each["twin"] for each in twins) else []


def _folder(name: str) -> str:
    return PurePosixPath(name).parent.as_posix()


def names_apart(found: Sequence[Json]) -> dict[str, str]:
    """By first attempt. Those who share a name are told apart by their folder, or else by their file."""
    bearers = Counter(each["name"] for each in found)
    return {
        (run := each["first"]["run"]): each["name"]
        + f" ({run.removesuffix('/' + FIRST_ATTEMPT)})" * (bearers[each["name"]] > 1)
        for each in found
    }


def standing_words(run: Json) -> str:
    return f"{run['verdict']}" + ("" if run["over"] else f" at {run['reached']}/{run['checkpoints']}")


def result_words(run: Json) -> str:
    return standing_words(run) + f", mark {score_words(run['mark'])}" * (run["mark"] is not None)


def time_words(learner: Json) -> str:
    return "" if learner["seconds"] is None else minutes(learner["seconds"])


def twin_words(twin: str | None) -> str:
    return twin or "base case"


def exam_words(exam: Json) -> str:
    if exam["released"]:
        return "The exam is over, so these marks are final."
    return "The exam is not yet released, so these marks may change, and no learner has seen theirs."


def learner_lines(found: Json) -> Iterator[str]:
    everyone, names = found["learners"], names_apart(found["learners"])
    columns: dict[str, Callable[[Json], object]] = {"Learner": lambda each: names[each["first"]["run"]][:60]}
    if found["exam"]:
        yield exam_words(found["exam"])
        columns |= {
            "Mark": lambda each: score_words(each["first"]["mark"]),
            "Verdict": lambda each: standing_words(each["first"]),
            "Twin": lambda each: twin_words(each["first"]["twin"]),
        }
    else:
        columns |= {
            "First attempt": lambda each: result_words(each["first"]),
            "Best attempt": lambda each: "the first" if each["best"] is each["first"] else result_words(each["best"]),
            "Retries": itemgetter("retries"),
            "Hints": itemgetter("hints"),
        }
    columns["Turned on"] = lambda each: f"day {day}" if (day := each["first"]["turning_point"]) else ""
    columns["Time"] = time_words
    yield from table(list(columns), ([cell(each) for cell in columns.values()] for each in everyone))
    failed = "did not qualify." if found["exam"] else "did not qualify at first."
    for first in (each["first"] for each in everyone if each["first"]["over"] and each["first"]["reasons"]):
        yield from wrapped([f"{names[first['run']][:60]} {failed} {' '.join(first['reasons'])}"])
    for each in (each for each in everyone if each["copies"]):
        yield from wrapped([f"Copied: {each['first']['run']} shares its work with {', '.join(each['copies'])}."])
    if found["twins"]:
        rows = (
            (
                each["scenario"],
                twin_words(each["twin"]),
                each["learners"],
                each["qualified"],
                score_words(each["mean_mark"]),
            )
            for each in found["twins"]
        )
        yield from ("", *table(("Case", "Twin", "Learners", "Qualified", "Mean mark"), rows))
