"""A folder of runs, by day, choice and failure mode."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from desk.evaluation.outcomes import EpisodeOutcome
from desk.printing.layout import table, wrapped
from desk.teaching.hand_ins import HandIns
from desk.teaching.learners import by_first_attempt, by_twin, effort, learner_lines, learners, names_apart
from desk.teaching.missed import Missed
from engine.core.book.panels import Panel
from engine.core.errors import DeskError
from engine.core.grading.checks import modes_to_list, turning_point
from engine.core.grading.plain_words import plainly
from engine.core.grading.report import Report
from engine.core.revisions import GRADER
from engine.core.session.play import Play
from engine.core.text.harmless import harmless
from engine.core.values import Json, spaced
from scenarios.runs.run import play_of, resume
from scenarios.teaching.classes.choices import Authored
from scenarios.teaching.classes.origins import Origin
from scenarios.teaching.demos.story import fair_findings, for_review, mark_of, score_words, verdict

MOST_RUNS = 60
MOST_CHOICES = 6
MOST_NAMES = 8


@dataclass
class _DayTally:
    scores: list[float] = field(default_factory=list)
    # By choice, the runs that made it.
    choices: defaultdict[str, list[Json]] = field(default_factory=lambda: defaultdict(list))
    modes: Counter[str] = field(default_factory=Counter)
    missed: Missed = field(default_factory=Missed)


class Classroom:
    """Takes one run at a time and keeps only tallies, so an evaluation's thousands fit in memory."""

    def __init__(self, *, in_detail: bool = False) -> None:
        self._in_detail = in_detail
        self.runs: list[Json] = []
        self.skipped: list[Json] = []
        # Twins need different decisions, so each is a case of its own.
        self._cases: dict[tuple[str, str], defaultdict[int, _DayTally]] = {}

    def skip(self, name: str, reason: str) -> None:
        self.skipped.append({"file": name, "reason": reason})

    def add(self, name: str, play: Play, *, tallied: bool = True, collected: bool = False) -> None:
        """A retry is not `tallied`, since its player had seen ahead. A `collected` paper is marked as it stands."""
        report, authored = play.grade(), Authored(play)
        choices: dict[int, str] = {}
        questions: dict[str, str] = {}
        for day in play.days():
            choices[day.checkpoint] = authored.choice(day)
            for panel in day.opening.live(Panel):
                is_own = panel.type == "question"
                questions[panel.id] = panel.title if is_own else f"{panel.ask}({', '.join(panel.about)})"
        findings = fair_findings(report)
        run = _run(name, report, findings, collected=collected)
        if self._in_detail:
            run |= _detail(play, report, set(questions), collected=collected) | {"choices": list(choices.values())}
        self.runs.append(run)
        if not tallied:
            return
        days = self._cases.setdefault((report.scenario, report.twin or ""), defaultdict(_DayTally))
        for marks in report.days:
            if (chosen := choices.get(marks["checkpoint"])) or marks["reached"]:
                days[marks["checkpoint"]].choices[chosen or "No decision"].append(run)
                days[marks["checkpoint"]].scores += [marks["score"]] * marks["reached"]
        for checkpoint, mode in {(each["checkpoint"], each["failure_mode"]) for each in findings}:
            days[checkpoint].modes[mode] += 1
        for each in findings:
            check = authored.name(questions.get(each["check"]) or each["check"])
            days[each["checkpoint"]].missed.add(name, check, authored.words(each["message"]))

    def add_as_stored(self, name: str, play: Play, outcome: EpisodeOutcome) -> None:
        """An episode with the result that another grader gave it. That kept no marks by day, so only choices count."""
        header, authored, days = play.header, Authored(play), list(play.days())
        word = "Qualified" if outcome.qualified else "Not qualified" if play.state.finished else "Unfinished"
        run = {
            "run": name,
            "label": header.label,
            **{key: value for key, value in header.draw.items() if key in ("scenario", "seed", "twin")},
            "assisted": outcome.assisted,
            "finished": play.state.finished,
            "reached": sum(day.closed for day in days),
            "checkpoints": header.checkpoints,
            "mark": None if outcome.score is None else round(100 * outcome.reward, 4),
            "score": outcome.score,
            "qualified": outcome.qualified,
            "verdict": word + " (assisted)" * outcome.assisted,
            "first_violation": None,
            "failure_modes": dict.fromkeys(outcome.failure_modes),
        }
        self.runs.append(run)
        tallies = self._cases.setdefault((header.draw["scenario"], header.draw["twin"] or ""), defaultdict(_DayTally))
        for day in days:
            if (chosen := authored.choice(day)) or day.closed:
                tallies[day.checkpoint].choices[chosen or "No decision"].append(run)

    def to_dict(self) -> Json:
        seen = Counter(mode for run in self.runs for mode in run["failure_modes"])
        return {
            "runs": self.runs,
            "skipped": self.skipped,
            "qualified": sum(run["qualified"] for run in self.runs),
            "assisted": sum(run["assisted"] for run in self.runs),
            "failure_modes": [self._mode(mode.value) for mode in modes_to_list(seen)],
            "cases": [
                {"scenario": scenario, "twin": twin or None, "days": [_day(*each) for each in sorted(days.items())]}
                for (scenario, twin), days in sorted(self._cases.items())
            ],
        }

    def _mode(self, mode: str) -> Json:
        counts = [run["failure_modes"][mode] for run in self.runs if mode in run["failure_modes"]]
        return {"failure_mode": mode, "runs": len(counts), "findings": None if None in counts else sum(counts)}


def _run(name: str, report: Report, findings: list[Json], *, collected: bool) -> Json:
    kept = ("label", "scenario", "seed", "twin", "assisted", "finished", "reached", "checkpoints", "score", "qualified")
    return {
        "run": name,
        **{key: getattr(report, key) for key in kept},
        "mark": mark_of(report, collected=collected),
        "verdict": verdict(report, collected=collected),
        "first_violation": next(iter(report.violations), None),
        "failure_modes": dict(Counter(each["failure_mode"] for each in findings)),
    }


def _detail(play: Play, report: Report, questions: set[str], *, collected: bool) -> Json:
    """What a trainer wants of each learner."""
    claimed, turned = play.state.claimed, report.turning_point
    why = report.days[turned - 1]["why"] if turned else None
    if report.cost is None and (claimed or collected or not report.protected):
        turned = turning_point(moves := for_review(play).moves())
        why = moves[turned - 1].why if turned else None
    marks = [each["passed"] for each in report.checks if each["id"] in questions]
    return {
        **{key: getattr(report, key) for key in ("correctness", "decisions", "cost", "currency", "reward")},
        "reasons": [plainly(each) for each in report.reasons],
        "claimed": claimed,
        "over": bool(report.finished) or collected,
        "turning_point": turned,
        "why": why and plainly(Authored(play).words(why)),
        "questions_right": sum(marks),
        "questions_asked": len(marks),
        **effort(play),
    }


def _day(checkpoint: int, tally: _DayTally) -> Json:
    choices = [
        {"choice": choice, "runs": [run["run"] for run in runs], "qualified": sum(run["qualified"] for run in runs)}
        for choice, runs in sorted(tally.choices.items(), key=lambda each: (-len(each[1]), each[0]))
    ]
    return {
        "checkpoint": checkpoint,
        "mean_score": round(fmean(tally.scores), 4) if tally.scores else None,
        "choices": choices,
        "failure_modes": dict(sorted(tally.modes.items())),
        "missed": tally.missed.commonest_first(),
    }


def read_folder(folder: Path) -> Json:
    from desk.evaluation.episodes import episodes, is_evaluation, progress
    from desk.evaluation.folder import read_manifest

    if not folder.is_dir():
        raise DeskError(f"{folder} is not a folder. For one run, use `desk grade`.")
    if is_evaluation(folder):
        room, counts = Classroom(), progress(folder) | {"grader": read_manifest(folder)["versions"]["grader"]}
        for row, play in episodes(folder):
            if counts["grader"] == GRADER:
                room.add(row.episode.name, play)
            else:
                room.add_as_stored(row.episode.name, play, row.outcome)
    else:
        room = Classroom(in_detail=True)
        counts = _read_hand_ins(folder.absolute(), room)
    if not room.runs:
        raise DeskError(
            "\n".join([f"{folder} holds no run that can be read.", *_gaps(counts), *_skipped(room.skipped)])
        )
    return room.to_dict() | counts


def _read_hand_ins(folder: Path, room: Classroom) -> Json:
    """Which runs are retries is known only once all have been opened."""
    hand_ins, origins = HandIns(folder, room.skip), []
    for name in hand_ins.names():
        with hand_ins.skipping_if_bad(name):
            if not (path := folder / name).is_file():
                raise DeskError(f"{path} is not a regular file.")
            origins.append(Origin.of(name, play_of(resume(path))))
    firsts = by_first_attempt(origins, register := hand_ins.register)
    for name in (each.name for each in origins):
        with hand_ins.skipping_if_bad(name):
            play = play_of(resume(folder / name))
            room.add(name, play, tallied=name in firsts, collected=hand_ins.was_collected(name))
    graded = {run["run"] for run in room.runs}
    found = learners(by_first_attempt([each for each in origins if each.name in graded], register), room.runs, register)
    room.skipped.sort(key=lambda each: each["file"])
    return {
        "learners": found,
        "unread": list(hand_ins.unread(room.skipped)),
        "twins": by_twin(found),
        "exam": {"released": register.released} if register and register.terms.protected else None,
    }


def report_lines(found: Json) -> Iterator[str]:
    runs = found["runs"]
    yield f"Runs: {len(runs)}   Qualified: {found['qualified']}   Assisted: {found['assisted']}"
    yield from _gaps(found)
    if not found.get("exam"):  # There each learner has one run, and one line.
        headings = ("Run", "Label", "Case", "Days", "Mark", "Verdict", "First violation")
        yield from ("", *table(headings, map(_row, runs[:MOST_RUNS])))
        if len(runs) > MOST_RUNS:
            yield f"... and {len(runs) - MOST_RUNS} more; --json lists them all."
    if "learners" in found:
        yield from ("", *learner_lines(found))
    yield ""
    modes = (
        (each["failure_mode"], each["runs"], "none kept" if each["findings"] is None else each["findings"])
        for each in found["failure_modes"]
    )
    yield from table(("Failure mode", "Runs", "Findings"), modes)
    names = {run["run"]: (run["label"] or run["run"]) + "*" * run["assisted"] for run in runs}
    if "learners" in found:
        assisted = {run["run"] for run in runs if run["assisted"]}
        names = {run: name + "*" * (run in assisted) for run, name in names_apart(found["learners"]).items()}
    if len(set(names.values())) == 1:
        names = {}  # One agent's evaluation: there is nobody to tell apart.
    if any(run["seed"] is not None for run in runs):
        yield from ("", "Documents go by their ids in the scenario's file, whatever a seed called them.")
    for case in found["cases"]:
        yield from ("", case["scenario"] + f", twin {case['twin']}" * bool(case["twin"]))
        for day in case["days"]:
            yield from _day_lines(day, names)
    if found["assisted"]:
        yield from ("", "* Assisted: a retry, a hint, a full dry run, a look ahead or the working of an open question.")
    if found["skipped"]:
        yield from ("", "Skipped", *_skipped(found["skipped"]))


def _gaps(counts: Json) -> Iterator[str]:
    """What an evaluation's figures leave out. A class has no plan to fall short of."""
    if as_stored := counts.get("grader", GRADER) != GRADER:
        yield "These results are as another grader stored them, with no marks by day and no first violations."
        yield "`desk regrade DIR --out DIR2` grades them afresh."
    if counts.get("missing"):
        yield (
            f"Unfinished: {counts['missing']} of the {counts['planned']} planned runs are missing. "
            f"The same `desk eval` command plays them{', once they are regraded' * as_stored}."
        )
    if counts.get("errored"):
        yield f"Errors: {counts['errored']}. Each is shown as far as it got, or not at all if it never began."


def _skipped(skipped: list[Json]) -> list[str]:
    return [harmless(f"  {each['file']} {each['reason']}") for each in skipped]


def _row(run: Json) -> tuple[str, ...]:
    case = [run["scenario"], *[f"seed {run['seed']}"] * (run["seed"] is not None), *filter(None, [run["twin"]])]
    first = run["first_violation"]
    return (
        run["run"],
        " ".join(run["label"].split())[:40],
        ", ".join(case),
        f"{run['reached']}/{run['checkpoints']}",
        score_words(run["mark"]),
        run["verdict"],
        f"day {first['checkpoint']}, {spaced(first['code'])}" if first else "",
    )


def _day_lines(day: Json, names: dict[str, str]) -> Iterator[str]:
    modes = "".join(f"   {mode} {runs}" for mode, runs in day["failure_modes"].items())
    yield f"  Day {day['checkpoint']}   mean correctness {score_words(day['mean_score'])}{modes}"
    choices = [each["choice"].split("; ") for each in day["choices"]]
    common = [part for part in choices[0] if all(part in each for each in choices)] if choices else []
    if any(set(each) == set(common) for each in choices):
        common = []
    yield from wrapped(["; ".join(common)], "    all   ")
    for each, parts in zip(day["choices"][:MOST_CHOICES], choices, strict=False):
        named = names and len(choices) > 1 and len(each["runs"]) <= MOST_NAMES
        who = f"  ({', '.join(dict.fromkeys(names.get(run, run) for run in each['runs']))})" if named else ""
        own = "; ".join(part for part in parts if part not in common)
        yield from wrapped([own + who], f"  {len(each['runs']):>5} x ")
    if rarer := day["choices"][MOST_CHOICES:]:
        yield f"  {sum(len(each['runs']) for each in rarer):>5} x other choices"
    yield from wrapped((f"Most missed, by {each['runs']}: {each['message']}" for each in day["missed"][:1]), " " * 10)
