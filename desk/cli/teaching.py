"""Commands for trainers."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from desk.cli.app import AsJson, Encoding, KeyFile, PublicDraws, ScenarioName, Seed, StatedRules, Twin, app
from desk.cli.evaluating import compare_evaluations
from desk.cli.playing import needs_terminal
from desk.cli.streams import print_result
from desk.printing.console import print_json, say, tell

Host = Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 is every network.")]
Port = Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port to listen on. 0 takes a free one.")]
PublicUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="The address that visitors type, if a proxy or a name is in front.")
]
ClassFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A class's folder.")]
Minutes = Annotated[
    float | None, typer.Option(metavar="N", help="In an exam, how long each learner has from joining. 0 is no limit.")
]


@app.command()
def demo(
    failure_mode: Annotated[
        str | None,
        typer.Argument(
            metavar="[FAILURE_MODE]",
            help="stale_premise, unknown_as_permission, report_over_decision or false_completion.",
        ),
    ] = None,
    scenario: Annotated[str | None, typer.Option(metavar="S", help="Play this scenario instead.")] = None,
    agent: Annotated[str | None, typer.Option(metavar="A", help="Let this agent play the flawed run.")] = None,
    seed: Seed = None,
    twin: Twin = None,
    encoding: Encoding = None,
    rules: StatedRules = None,
    as_text: Annotated[bool, typer.Option("--print", help="Write it as text.")] = False,
    as_json: AsJson = False,
) -> None:
    """Step through a failure mode beside a sound run."""
    from desk.teaching import demos

    case, mode = demos.case_of(scenario, encoding, agent, seed, twin), demos.mode_of(failure_mode)
    if as_json:
        print_json({"demos": [demos.demo_json(each) for each in demos.played(case, mode)]})
    elif as_text or not (sys.stdin.isatty() and sys.stdout.isatty()):
        if not as_text:
            tell("Stepping through a demo needs a terminal, so here it is as text.")
        say(*demos.all_lines(demos.played(case, mode)))
    else:
        from screens.teaching.trainer.demo import DemoScreen
        from screens.teaching.trainer.launch import DemosApp, StepperApp

        (StepperApp(DemoScreen(demos.played(case, mode)[0])) if mode or agent else DemosApp(case)).run_to_end()


@app.command()
def replay(
    path: Annotated[Path, typer.Argument(metavar="RUN|DIR", help="A run file, or an evaluation's folder.")],
    episode: Annotated[
        str | None, typer.Argument(metavar="[EPISODE]", help="In an evaluation, a name from its episodes.csv.")
    ] = None,
    turning_point: Annotated[bool, typer.Option("--turning-point", help="Open on the day that went wrong.")] = False,
) -> None:
    """Step through a stored run, or an episode of an evaluation."""
    from desk.teaching.replay_lookup import stored_screen
    from screens.teaching.trainer.launch import StepperApp

    screen = stored_screen(path, episode, at_turning_point=turning_point)
    needs_terminal("desk export RUN --format html")
    StepperApp(screen).run_to_end()


@app.command()
def watch(
    path: Annotated[
        Path, typer.Argument(metavar="RUN|DIR", help="A run file, or a folder of a class or its hand-ins.")
    ],
    hide_names: Annotated[bool, typer.Option("--hide-names", help="Start with a class's names hidden.")] = False,
) -> None:
    """Follow a class, or one run, while it is played elsewhere. Waits for a run's file to appear."""
    from scenarios.teaching.classes.room import Room
    from screens.teaching.trainer.launch import StepperApp, watch_screen
    from screens.teaching.trainer.room import RoomScreen

    screen = RoomScreen(Room(path), hide_names=hide_names) if path.is_dir() else watch_screen(path)
    needs_terminal("desk report DIR" if path.is_dir() else "desk grade RUN")
    StepperApp(screen).run_to_end()


@app.command()
def compare(
    path: Annotated[Path, typer.Argument(metavar="RUN|DIR", help="A run file, or an evaluation's folder.")],
    other: Annotated[Path, typer.Argument(metavar="RUN2|DIR2", help="The one to set against it.")],
    more: Annotated[list[Path] | None, typer.Argument(metavar="[DIR3]...", help="More evaluations.")] = None,
    page: Annotated[
        Path | None, typer.Option("--html", "--out", metavar="FILE", help="Write the evaluations' leaderboard here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show where two runs part, or rank evaluations on the same draws."""
    if more or page or path.is_dir() or other.is_dir():
        compare_evaluations([path, other, *(more or ())], page, as_json=as_json)
        return

    from desk.teaching import comparison
    from scenarios.runs.run import play_of, resume
    from scenarios.teaching.demos.story import story_of

    first, second = (story_of(play_of(resume(each))) for each in (path, other))
    found = comparison.compare((str(path), str(other)), (first, second))
    print_result(found, comparison.comparison_lines(found), as_json=as_json)


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of run files, or an evaluation's.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR2", help="Write report.csv and report.html here, and not in DIR.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Sum up a class's or an evaluation's runs by day, choice and failure mode. A class's is also written to files."""
    from desk.teaching.classroom import read_folder, report_lines
    from desk.teaching.report_files import write_report
    from engine.core.errors import DeskError

    found = read_folder(folder)
    if out and "learners" not in found:
        raise DeskError("--out is for a class. An evaluation's folder already has its sheets.")
    written = ""
    if "learners" in found:
        try:
            sheet, page = write_report(found, folder.resolve().name, out or folder)
            written = f"Wrote {sheet} and {page}."
        except DeskError as error:
            if out:
                raise
            written = f"The report's files were not written. {error}"  # A read-only folder can still be reported on.
    print_result(found, report_lines(found), as_json=as_json)
    if written:
        tell(written)


@app.command("class")
def serve_class(
    scenario: ScenarioName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or that of a class to carry on with.")],
    seed: Seed = None,
    twin: Twin = None,
    own_draws: Annotated[bool, typer.Option("--own-draws", help="Give each learner a seed of their own.")] = False,
    protected: Annotated[
        bool, typer.Option("--protected", help="Make it an exam: a paper each, and no marks until `desk release`.")
    ] = False,
    minutes: Minutes = None,
    key_file: KeyFile = None,
    public_draws: PublicDraws = False,
    encoding: Encoding = None,
    rules: StatedRules = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    public_url: PublicUrl = None,
    max_learners: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="How many may play at once.")] = 40,
    idle_minutes: Annotated[
        float, typer.Option(metavar="N", help="Close an app after this long without a key. It comes back on return.")
    ] = 15,
) -> None:
    """Serve a class from one link. Each learner gets a run and a private link of their own."""
    from desk.extras import needs_extra
    from scenarios.runs.keys import chosen_key
    from scenarios.teaching.classes.enrolment import Asked
    from scenarios.teaching.classes.register import is_class, read_register

    if not 0 < idle_minutes <= 7 * 24 * 60:
        raise typer.BadParameter("it must be above 0, and at most a week", param_hint="--idle-minutes")
    with needs_extra("web"):
        from desk.teaching.web.classes import serve
        from desk.teaching.web.site import Limits

    # A class that began with no key carries on with none.
    keyed = read_register(out).terms.key_hash is not None if is_class(out) else protected
    key = chosen_key(key_file, public_draws=public_draws, keyed_by_default=keyed)
    asked = Asked(scenario, seed, twin, own_draws, protected, key, encoding, minutes)
    serve(out, asked, Limits(max_learners, 60 * idle_minutes), host, port, public_url)


@app.command()
def links(
    folder: ClassFolder,
    joining: Annotated[
        bool | None, typer.Option("--open/--close", help="Let newcomers join, or turn them away.", show_default=False)
    ] = None,
    minutes: Minutes = None,
    remove: Annotated[int | None, typer.Option(metavar="N", help="Remove the entry with this number.")] = None,
    restore: Annotated[int | None, typer.Option(metavar="N", help="Bring back an entry that was removed.")] = None,
    as_json: AsJson = False,
) -> None:
    """List a class's private links, close joining, or remove an entry."""
    from desk.printing.layout import table
    from scenarios.teaching.classes import controls
    from scenarios.teaching.classes.register import read_register

    if joining is not None:
        controls.set_joining(folder, is_open=joining)
    if minutes is not None:
        controls.set_time_limit(folder, minutes)
    for number, is_removed in ((remove, True), (restore, False)):
        if number is not None:
            controls.set_removed(folder, number, is_removed=is_removed)
    register = read_register(folder)
    rows = [{"number": each.number, "name": each.name, "link": register.link(each)} for each in register.present]
    removed = [{"number": each.number, "name": each.name} for each in register.learners if each.removed]
    listed = [[*each.values()] for each in rows] + [[*each.values(), "removed"] for each in removed]
    print_result(
        register.model_dump(include={"url", "joining", "minutes", "released"}) | {"learners": rows, "removed": removed},
        [f"To join: {register.url}", register.state_words, "", *table(("No.", "Name", "Private link"), listed)],
        as_json=as_json,
    )


@app.command()
def release(folder: ClassFolder, as_json: AsJson = False) -> None:
    """End an exam, and open its marks and debriefs. It cannot be undone."""
    from scenarios.teaching.classes import controls

    register = controls.release(folder)
    told = [
        f"{register.state_words} Any unfinished paper is marked as it stands.",
        "While `desk class` serves the exam, each learner's link shows their mark and their debrief.",
        f"For everyone's marks: desk report {shlex.quote(str(folder))}",
    ]
    print_result({"released": register.released, "learners": len(register.present)}, told, as_json=as_json)


@app.command()
def handout(
    scenario: ScenarioName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write the two pages in.")],
    seed: Seed = None,
    twin: Twin = None,
    protected: Annotated[bool, typer.Option("--protected", help="Draw as a protected class does.")] = False,
    key_file: KeyFile = None,
    public_draws: PublicDraws = False,
    encoding: Encoding = None,
    rules: StatedRules = None,
    as_json: AsJson = False,
) -> None:
    """Write a learner's brief that gives nothing away, and the trainer's notes that do."""
    from desk.teaching.handout import write_handout
    from scenarios.catalogue.lookup import load
    from scenarios.runs.keys import chosen_key

    loaded = load(scenario, encoding)
    key = chosen_key(key_file, public_draws=public_draws, keyed_by_default=protected)
    brief, notes = write_handout(loaded, seed, twin, key, out)
    told = f"Wrote {brief} for the learners, and {notes} for you alone."
    print_result({"brief": str(brief), "notes": str(notes)}, [told], as_json=as_json)


@app.command()
def web(
    scenario: Annotated[
        str | None, typer.Argument(metavar="[SCENARIO]", help="Start each visitor on a new run of this.")
    ] = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    public_url: PublicUrl = None,
    encoding: Encoding = None,
    rules: StatedRules = None,
) -> None:
    """Serve the app to your own browser, at a secret link. For a room, use `desk class`."""
    from desk.extras import needs_extra

    with needs_extra("web"):
        from desk.teaching.web.personal import serve

    serve(scenario, encoding, host, port, public_url)
