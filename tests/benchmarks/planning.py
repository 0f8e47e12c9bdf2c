"""The planner: a hint on the busiest morning, and a crowded board against a small one."""

import statistics
import tempfile
from functools import partial
from pathlib import Path
from random import Random

import desk
from engine.core.book.draw import dates_of
from engine.core.grading.grader import examine, report_on
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import shipped_ids
from scenarios.runs.run import begin, play_of
from tests.benchmarks.timing import in_yardsticks, processor_seconds
from tests.support import played
from tests.worlds import line, request, world


def slowest_hint(names=None):
    """Every morning of the reference's run on each shipped scenario is timed once, and the slowest ones again."""
    mornings = []
    for name in names or shipped_ids():
        if (draw := load(name).draw())["kind"] == "desk":
            play, dates = play_of(played(name)), dates_of(draw)
            hints = ((day.checkpoint, partial(play.domain.hint, day.opening, dates)) for day in play.days())
            mornings += [(processor_seconds(hint), name, day, hint) for day, hint in hints]
    slowest = sorted(mornings, key=lambda each: each[0])[-3:]
    timed = [(name, day, statistics.median(in_yardsticks(hint) for _ in range(3))) for _, name, day, hint in slowest]
    return max(timed, key=lambda each: each[2])


def crowded(folder, requests, quotes, *, packed):
    """Every quote is open to every client. It has room for one of them or, if `packed`, for some mix of up to four."""
    dice = Random(requests)
    least, capacities = (20, (50, 60, 70, 80)) if packed else (40, (50, 60, 70))
    loans = (request(f"REQ-{n}", f"{dice.randrange(least, 60, 5)}m", dice.randint(2, 7)) for n in range(requests))
    lines = (line(f"Q-{n}", dice.randint(70, 140), f"{dice.choice(capacities)}m") for n in range(quotes))
    return world(folder, *loans, *lines)


def _stages(path):
    scenario, play = load(path), play_of(played(path))
    assert play.grade().qualified

    def grading():
        judge = play.domain.judge(play.state.draw)
        judge.catch_up(play.records, play.domain)
        examiner = play.domain.examiner(play.state.draw, judge.judgement(final=True))
        report_on(play.records, examine(play.records, play.domain, examiner))

    def playing():
        desk.agent("reference")(begin(scenario, protected=True).session)

    return {"grading afresh": grading, "playing": playing}


def crowding_ratios(*, packed, repeats=3):
    with tempfile.TemporaryDirectory() as name:
        small, large = (_stages(crowded(Path(name), *size, packed=packed)) for size in ((6, 25), (60, 250)))
    return {
        stage: statistics.median(
            processor_seconds(large[stage]) / processor_seconds(small[stage]) for _ in range(repeats)
        )
        for stage in small
    }
