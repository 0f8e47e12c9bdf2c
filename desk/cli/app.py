"""The command group, and the options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

# Who uses which commands, in the order that `--help` lists them.
GROUPS = {
    "For learners": "play demo scenarios review hint explain calc web",
    "For trainers": "class links watch release report compare replay fork handout",
    "For authors of scenarios": "new import check audit family",
    "For evaluators of agents": "agents run eval regrade host package serve mcp",
    "For scripts": "start packet submit grade verify export schema",
}
ORDER = " ".join(GROUPS.values()).split()


class Commands(TyperGroup):
    def list_commands(self, ctx: object) -> list[str]:
        return sorted(self.commands, key=ORDER.index)

    def format_commands(self, ctx: object, formatter: Any) -> None:
        """Typer groups commands only in its Rich panels, which are slow to import."""
        name_width = max(map(len, self.list_commands(ctx)))
        help_width = formatter.width - name_width - 6
        for users, names in GROUPS.items():
            with formatter.section(users):
                formatter.write_dl(
                    [
                        (name.ljust(name_width), self.commands[name].get_short_help_str(help_width))
                        for name in names.split()
                        if name in self.commands
                    ]
                )


app = typer.Typer(
    cls=Commands,
    help="A bank's funding desk, to practise on and to evaluate agents with. With no command, opens the app.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

ScenarioName = Annotated[str, typer.Argument(metavar="SCENARIO", help="A shipped id, or a scenario file.")]
RunFile = Annotated[Path, typer.Argument(metavar="RUN", help="A run file (*.desk).")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Redraw the scenario. Without it, play it as authored.")]
Twin = Annotated[str | None, typer.Option(metavar="NAME", help="The same draw with one decisive fact changed.")]
Protected = Annotated[bool, typer.Option("--protected", help="Hide answers, the future and the seed from the player.")]
KeyFile = Annotated[
    Path | None,
    typer.Option(metavar="F", help="Draw with this secret key, at seed 0 if none is given. If protected: your own."),
]
PublicDraws = Annotated[bool, typer.Option("--public-draws", help="Draw with no key, so that anyone can repeat it.")]


def _check_rules(stated: int | None) -> None:
    if stated is not None:
        from engine.core.revisions import check_rules

        check_rules(stated)


StatedRules = Annotated[int | None, typer.Option("--rules", callback=_check_rules, hidden=True)]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="For a file that is not Unicode, such as windows-1252.")
]
Label = Annotated[str, typer.Option(metavar="TEXT", help="Who played.", show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
# For commands that print nothing else, so that a script may pass the flag to every command.
AlwaysJson = Annotated[bool, typer.Option("--json", hidden=True)]
