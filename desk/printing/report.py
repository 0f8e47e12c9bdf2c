"""A report, as text for people."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from desk.printing.layout import wrapped
from engine.core.grading.report import Report
from engine.core.values import Json, cents, date_words, money_words
from engine.funding.grading.verdict_words import in_parts
from scenarios.teaching.lessons.outcomes import cost_words

MOST_FINDINGS = 25
MOST_DAYS = 8


def report_lines(report: Report) -> Iterator[str]:
    draw = [report.scenario, "as authored" if report.seed is None else f"seed {report.seed}"]
    draw += [f"twin {report.twin}"] * bool(report.twin) + [f"played by {report.label}"] * bool(report.label)
    yield ", ".join(draw)
    yield "No mark: no action was accepted" if report.score is None else f"Mark {report.mark:.1f} of 100"
    yield f"{'QUALIFIED' if report.qualified else 'NOT QUALIFIED'}{' (assisted)' if report.assisted else ''}"
    yield from (f"  {reason}" for reason in report.reasons)
    yield ""
    parts = {"correctness": report.correctness, "decisions": report.decisions, "client outcome": report.client_outcome}
    yield "Its parts:   " + ", ".join(f"{name} {value:.1f}" for name, value in parts.items() if value is not None)
    yield f"Days played: {report.reached} of {report.checkpoints}"
    if report.cost:
        yield from _judged(report)
    elif played := [day for day in report.days if day["reached"]]:
        yield "By day:      " + " ".join(f"{day['score']:.0f}" for day in played)
    for each in report.functions:
        if each["passed"] or each["failed"]:
            yield f"  {each['function'].replace('_', ' '):<20}{each['passed']:>3} passed {each['failed']:>3} failed"
    yield from _section("Occasions failed", _occasions(report))
    yield from _section("Clients", (f"{each['id']} {each['note']}" for each in report.clients))
    yield from _section(
        "Violations", (f"Day {each['checkpoint']}, {each['code']}: {each['message']}" for each in report.violations)
    )
    lesser = [each for each in report.findings if not each["violation"]]
    findings = [
        f"Day {each['checkpoint']}, {each['failure_mode']}: {each['message']}" for each in lesser[:MOST_FINDINGS]
    ]
    findings += [f"... and {len(lesser) - MOST_FINDINGS} more; --json lists them all."] * (len(lesser) > MOST_FINDINGS)
    yield from _section("Findings", iter(findings))
    width = max(map(len, report.economics), default=0)
    yield from _section(
        "Economics",
        (
            f"{name.replace('_', ' '):<{width}}{money_words(cents(amount)):>18}"
            for name, amount in report.economics.items()
        ),
    )
    yield from _section("What lives on", map(_surviving, report.surviving_obligations))
    yield ""
    earlier = f" It was played under rules {report.played_under_rules}."
    yield f"Family {report.family}. Grader {report.grader}." + earlier * (
        report.played_under_rules != report.rules_version
    )
    yield f"Exposure: {report.exposure}."


def _judged(report: Report) -> Iterator[str]:
    yield from wrapped([cost_words(report) or "Nothing was spent or wasted."], "Cost:        ")
    verdicts = Counter(day["verdict"] for day in report.days if "verdict" in day)
    yield "Moves:       " + (", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()) or "none")
    caveats = defaultdict[str, list[str]](list)
    for day in (day for day in report.days if "why" in day):
        caveats[in_parts(day["why"]).caveat].append(str(day["checkpoint"]))
    yield from wrapped((f"Day {', '.join(days)}: {words}" for words, days in caveats.items() if words), " " * 13)
    if report.turning_point:
        yield from wrapped(
            [f"Turning point: day {report.turning_point}. {report.days[report.turning_point - 1]['why']}"]
        )


def _occasions(report: Report) -> Iterator[str]:
    for mode, tally in report.occasions.items():
        days = dict.fromkeys(str(each["checkpoint"]) for each in report.failed_occasions if each["mode"] == mode)
        when = f", on day {', '.join(days)}" if 0 < len(days) <= MOST_DAYS else ""
        if tally["count"]:
            yield f"{mode.replace('_', ' '):<22}{tally['failed']:>3} of {tally['count']}{when}"


def _surviving(each: Json) -> str:
    until = date_words(each["expires"]) if each["expires"] else "notice is given"
    return f"{each['id']:<10}{money_words(cents(each['amount'])):>16}  until {until:<18} {each['title']}"


def _section(heading: str, lines: Iterator[str]) -> Iterator[str]:
    if body := [f"  {line}" for line in lines]:
        yield from ("", heading, *body)
