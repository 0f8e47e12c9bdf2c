"""Commands that judge a run, and the grader itself."""

from collections.abc import Iterator
from typing import Annotated

import typer

from desk.cli.app import AsJson, Encoding, KeyFile, RunFile, StatedRules, app
from desk.cli.streams import print_result
from desk.printing.console import print_json, say, tell
from desk.printing.layout import wrapped
from desk.printing.progress import progress
from engine.core.values import Json, nearest, shown

MOST_FAILURES = 10


@app.command()
def grade(
    path: RunFile,
    grader: Annotated[
        str, typer.Option(metavar="G", help="The real one, or a weak one for teaching: checklist or fields-only.")
    ] = "real",
    as_json: AsJson = False,
) -> None:
    """Grade a run from its log, changing nothing."""
    from desk.printing.report import report_lines
    from scenarios.runs.run import play_of, resume
    from scenarios.teaching.demos.weak_graders import WEAK_GRADERS

    names, grader = ["real", *WEAK_GRADERS], grader.strip().lower().replace("_", "-")
    if grader not in names:
        hint = nearest(grader, names) or f" The graders are: {', '.join(names)}."
        raise typer.BadParameter(f"there is no grader named {shown(grader)}.{hint}")
    run = resume(path)
    if grader == "real":
        with progress(lambda: f"Grading {path}"):
            report = run.grade()
        data, lines = report.to_dict(), list(report_lines(report))
    else:
        data = WEAK_GRADERS[grader](play_of(run))
        lines = [f"WEAK GRADER {grader}: score {data['score']:.1f}", data["warning"]]
        lines += [f"  Failed: {each['id']}" for each in data["checks"] if not each["passed"]]
    print_result(data, lines, as_json=as_json)


@app.command()
def audit(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SCENARIO...]", help="Without any, all the written ones that ship.", show_default=False
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", min=0, max=100_000, help="Audit seeds 1 to N as well.")] = 0,
    mutants: Annotated[int, typer.Option(metavar="N", min=0, help="Plant up to this many faults in each draw.")] = 25,
    encoding: Encoding = None,
    rules: StatedRules = None,
    key_file: KeyFile = None,
    as_json: AsJson = False,
) -> None:
    """Show that scenarios can be won and resist the shipped shortcuts. Exits 1 if one does not."""
    from scenarios.audit import audit as audit_of
    from scenarios.catalogue.lookup import load
    from scenarios.catalogue.scenario import shipped_ids
    from scenarios.runs.run import read_key

    scenarios = [load(name, encoding) for name in dict.fromkeys(names or shipped_ids())]
    for scenario in scenarios:  # A file that cannot be drawn at all is refused before any work.
        scenario.draw()
    audits: list[Json] = []
    for scenario in scenarios:
        with progress(lambda: f"Audited {len(audits):,}/{len(scenarios):,} scenarios"):
            audits.append(found := audit_of(scenario, seeds, mutants, read_key(key_file)).to_dict())
        if as_json:
            tell(next(_audit_lines(found)))
        else:
            say(*_audit_lines(found))
    failed = [each["scenario"] for each in audits if not each["ok"]]
    played, caught = (sum(each["mutants"][key] for each in audits) for key in ("played", "caught"))
    if as_json:
        print_json({"ok": not failed, "mutants": {"played": played, "caught": caught}, "scenarios": audits})
    else:
        verdict = f"The audit FAILED on {', '.join(failed)}." if failed else "The audit passed."
        say("", f"{verdict} {caught:,} of {played:,} planted faults were caught.")
    raise typer.Exit(bool(failed))


def _audit_lines(found: Json) -> Iterator[str]:
    mutants, harmless, failures = found["mutants"], found["harmless"], found["failures"]
    yield (
        f"{'ok  ' if found['ok'] else 'FAIL'} {found['scenario']:<20} draws {found['draws']}, "
        f"won another way {found['other_routes']}, faults caught {mutants['caught']}/{mutants['played']}, "
        f"harmless changes passed {harmless['unpenalised']}/{harmless['played']}"
    )
    for name, figure in found.get("figures", {}).items():
        share = "too few to tell" if figure["share"] is None else f"{figure['share']:.0%}"
        yield f"       {name.replace('_', ' ')}: {share}, of {figure['of']:,}"
    for twin, days in found["decisive_days"].items():
        yield f"       twin {twin} parts on day {' or '.join(map(str, days))}"
    for each in failures[:MOST_FAILURES]:
        place = ["as authored" if each["seed"] is None else f"seed {each['seed']}"]
        place += [f"{word} {each[key]}" for word, key in (("twin", "twin"), ("day", "checkpoint")) if each[key]]
        yield f"       {', '.join(place)}: {each['message']}"
        for fact in each["facts"]:
            stated = f" {fact['field']} = {fact['value']}" if "field" in fact else ""
            yield f"         {fact['source']}@{fact['version']}{stated}"
        yield from (f"         {line}" for line in each["played"])
        yield from wrapped([each["advice"]], "         Try: ")
    if len(failures) > MOST_FAILURES:
        yield f"       ... and {len(failures) - MOST_FAILURES} more; --json lists them all."
