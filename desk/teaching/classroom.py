"""A folder of runs, by day, choice and failure mode."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from desk.printing.layout import table, wrapped
from engine.core.checks import modes_to_list
from engine.core.errors import DeskError
from engine.core.harmless import harmless
from engine.core.panels import Panel
from engine.core.play import Play
from engine.core.report import Report
from engine.core.values import Json
from scenarios.demos.decisions import Decision, decisions
from scenarios.demos.exhibits import ID
from scenarios.demos.story import fair_findings, score_words, verdict
from scenarios.runs.run import play_of, resume

MOST_RUNS = 60
MOST_CHOICES = 6
MOST_NAMES = 8


@dataclass
class _DayTally:
    scores: list[float] = field(default_factory=list)
    # By choice, the runs that made it.
    choices: defaultdict[str, list[Json]] = field(default_factory=lambda: defaultdict(list))
    modes: Counter[str] = field(default_factory=Counter)
    # By check, what it said of each run that failed it.
    missed: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


@dataclass(frozen=True)
class _Authored:
    """A seed renames documents. Under the ids in the scenario's file, the same choice reads the same on any seed."""

    ids: dict[str, str]

    def words(self, text: str) -> str:
        return ID.sub(lambda match: self.ids.get(match[0], match[0]), text)

    def name(self, text: str) -> str:
        """The text with authored ids, sorted, because a seed changes their order as well as their names."""
        ordered = iter(sorted(self.ids.get(each, each) for each in ID.findall(text)))
        return ID.sub(lambda _: next(ordered), text)

    def choice(self, decision: Decision) -> str:
        """A decision in words, without the figures and dates that a seed redraws."""
        terms = tuple(each for each in decision.terms if not any(map(str.isdigit, each)))
        return str(decision._replace(choice=self.name(decision.choice), terms=terms))


class Classroom:
    """Takes one run at a time and keeps only tallies, so an evaluation's thousands fit in memory."""

    def __init__(self) -> None:
        self.runs: list[Json] = []
        self.skipped: list[Json] = []
        # Twins need different decisions, so each is a case of its own.
        self._cases: dict[tuple[str, str], defaultdict[int, _DayTally]] = {}

    def skip(self, name: str, reason: str) -> None:
        self.skipped.append({"file": name, "reason": reason})

    def add(self, name: str, play: Play) -> None:
        report = play.grade()
        authored = _Authored(play.records[0]["draw"].get("authored_ids", {}))
        choices: dict[int, list[str]] = {}
        questions: dict[str, str] = {}
        for day in play.days():
            choices[day.checkpoint] = sorted(map(authored.choice, decisions(day, play.domain)))
            questions |= {each.id: f"{each['ask']}({', '.join(each['about'])})" for each in day.opening.live(Panel)}
        findings = fair_findings(report)
        self.runs.append(run := _run(name, report, findings))
        days = self._cases.setdefault((report.scenario, report.twin or ""), defaultdict(_DayTally))
        for marks in report.days:
            if (chosen := choices.get(marks["checkpoint"])) or marks["reached"]:
                days[marks["checkpoint"]].choices["; ".join(chosen or ()) or "No decision"].append(run)
                days[marks["checkpoint"]].scores += [marks["score"]] * marks["reached"]
        for checkpoint, mode in {(each["checkpoint"], each["failure_mode"]) for each in findings}:
            days[checkpoint].modes[mode] += 1
        missed = {(each["checkpoint"], questions.get(each["check"]) or each["check"]): each for each in findings}
        for (checkpoint, check), each in missed.items():
            days[checkpoint].missed[authored.name(check)].append(authored.words(each["message"]))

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
        counts = [run["failure_modes"].get(mode, 0) for run in self.runs]
        return {"failure_mode": mode, "runs": sum(map(bool, counts)), "findings": sum(counts)}


def _run(name: str, report: Report, findings: list[Json]) -> Json:
    kept = ("label", "scenario", "seed", "twin", "assisted", "finished", "reached", "checkpoints", "score", "qualified")
    return {
        "run": name,
        **{key: getattr(report, key) for key in kept},
        "verdict": verdict(report),
        "first_violation": next(iter(report.violations), None),
        "failure_modes": dict(Counter(each["failure_mode"] for each in findings)),
    }


def _day(checkpoint: int, tally: _DayTally) -> Json:
    choices = [
        {"choice": choice, "runs": [run["run"] for run in runs], "qualified": sum(run["qualified"] for run in runs)}
        for choice, runs in sorted(tally.choices.items(), key=lambda each: (-len(each[1]), each[0]))
    ]
    missed = [
        {"check": check, "runs": len(messages), "message": Counter(messages).most_common(1)[0][0]}
        for check, messages in sorted(tally.missed.items(), key=lambda each: -len(each[1]))
    ]
    return {
        "checkpoint": checkpoint,
        "mean_score": round(fmean(tally.scores), 4) if tally.scores else None,
        "choices": choices,
        "failure_modes": dict(sorted(tally.modes.items())),
        "missed": missed,
    }


def read_folder(folder: Path) -> Json:
    from desk.evaluation.episodes import episodes, is_evaluation, progress

    if not folder.is_dir():
        raise DeskError(f"{folder} is not a folder. For one run, use `desk grade`.")
    room, counts = Classroom(), {}
    if is_evaluation(folder):
        counts = progress(folder)
        for name, play in episodes(folder):
            room.add(name, play)
    else:
        _read_hand_ins(folder.absolute(), room)
    if not room.runs:
        raise DeskError(
            "\n".join([f"{folder} holds no run that can be read.", *_gaps(counts), *_skipped(room.skipped)])
        )
    return room.to_dict() | counts


def _read_hand_ins(folder: Path, room: Classroom) -> None:
    """Try every file as a run, whatever its name. Hidden files belong to the file manager, and are left out."""
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_dir() or any(part.startswith(".") for part in name.parts):
            continue
        try:
            if not path.is_file():
                raise DeskError(f"{path} is not a regular file.")
            room.add(name.as_posix(), play_of(resume(path)))
        except DeskError as error:
            room.skip(name.as_posix(), str(error).removeprefix(f"{path} "))
        except (KeyError, IndexError, TypeError, ValueError):
            room.skip(name.as_posix(), "is damaged: its log cannot be graded.")


def report_lines(found: Json) -> Iterator[str]:
    runs = found["runs"]
    yield f"Runs: {len(runs)}   Qualified: {found['qualified']}   Assisted: {found['assisted']}"
    yield from _gaps(found)
    yield ""
    yield from table(
        ("Run", "Label", "Case", "Days", "Score", "Verdict", "First violation"), map(_row, runs[:MOST_RUNS])
    )
    if len(runs) > MOST_RUNS:
        yield f"... and {len(runs) - MOST_RUNS} more; --json lists them all."
    yield ""
    modes = ((each["failure_mode"], each["runs"], each["findings"]) for each in found["failure_modes"])
    yield from table(("Failure mode", "Runs", "Findings"), modes)
    names = {run["run"]: (run["label"] or run["run"]) + "*" * run["assisted"] for run in runs}
    if len(set(names.values())) == 1:
        names = {}  # One agent's evaluation: there is nobody to tell apart.
    if any(run["seed"] is not None for run in runs):
        yield from ("", "Documents go by their ids in the scenario's file, whatever a seed called them.")
    for case in found["cases"]:
        yield from ("", case["scenario"] + f", twin {case['twin']}" * bool(case["twin"]))
        for day in case["days"]:
            yield from _day_lines(day, names)
    if found["assisted"]:
        yield from ("", "* Assisted: a fork, a full dry run, a look ahead or the working of an open question.")
    if found["skipped"]:
        yield from ("", "Skipped", *_skipped(found["skipped"]))


def _gaps(counts: Json) -> Iterator[str]:
    """What an evaluation's figures leave out. A class has no plan to fall short of."""
    if counts.get("missing"):
        yield (
            f"Unfinished: {counts['missing']} of the {counts['planned']} planned runs are missing. "
            "The same `desk eval` command plays them."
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
        score_words(run["score"]),
        run["verdict"],
        f"day {first['checkpoint']}, {first['code']}" if first else "",
    )


def _day_lines(day: Json, names: dict[str, str]) -> Iterator[str]:
    modes = "".join(f"   {mode} {runs}" for mode, runs in day["failure_modes"].items())
    yield f"  Day {day['checkpoint']}   mean score {score_words(day['mean_score'])}{modes}"
    choices = [each["choice"].split("; ") for each in day["choices"]]
    common = [part for part in choices[0] if all(part in each for each in choices)] if choices else []
    if any(set(each) == set(common) for each in choices):
        common = []
    yield from wrapped(["; ".join(common)], "    all   ")
    for each, parts in zip(day["choices"][:MOST_CHOICES], choices, strict=False):
        named = names and len(choices) > 1 and len(each["runs"]) <= MOST_NAMES
        who = f"  ({', '.join(dict.fromkeys(names[run] for run in each['runs']))})" if named else ""
        own = "; ".join(part for part in parts if part not in common)
        yield from wrapped([own + who], f"  {len(each['runs']):>5} x ")
    if rarer := day["choices"][MOST_CHOICES:]:
        yield f"  {sum(len(each['runs']) for each in rarer):>5} x other choices"
    yield from wrapped((f"Most missed, by {each['runs']}: {each['message']}" for each in day["missed"][:1]), " " * 10)
