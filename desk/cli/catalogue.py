"""Commands that need no run: what ships, the schemas, and the calculator."""

from typing import Annotated

import typer

from desk.cli.app import AlwaysJson, AsJson, Encoding, app
from desk.cli.streams import opened_input, print_result
from desk.printing.console import print_json
from desk.printing.layout import table


@app.command()
def scenarios(as_json: AsJson = False) -> None:
    """List the shipped scenarios."""
    from scenarios.catalogue.lookup import describe, load
    from scenarios.catalogue.scenario import every_id

    listed = [describe(load(name)) for name in every_id()]
    rows = ((each["id"], each["checkpoints"], each["title"], ", ".join(each["twins"])) for each in listed)
    print_result(listed, table(("Scenario", "Days", "Title", "Twins"), rows), as_json=as_json)


@app.command()
def agents(as_json: AsJson = False) -> None:
    """List the shipped agents."""
    from scenarios.agents import AGENTS

    listed = [{"name": each.name, "role": each.role, "summary": each.summary} for each in AGENTS.values()]
    rows = (list(each.values()) for each in listed)
    print_result(listed, table(("Agent", "Role", "What it does"), rows), as_json=as_json)


@app.command()
def schema(name: Annotated[str, typer.Argument(metavar="batch|packet|report|scenario")], _: AlwaysJson = True) -> None:
    """Print a JSON Schema."""
    from engine.core.session.schemas import SCHEMAS
    from engine.core.session.schemas import schema as schema_of
    from engine.core.values import parse_word
    from engine.domains import DOMAINS
    from scenarios.files.schema import scenario_schema

    try:
        name = parse_word(name, (*SCHEMAS, "scenario"))
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    print_json(scenario_schema() if name == "scenario" else schema_of(name, list(DOMAINS.values())))


@app.command()
def calc(
    source: Annotated[str, typer.Argument(metavar="[FILE|-]", show_default=False)] = "-",
    encoding: Encoding = None,
    _: AlwaysJson = True,
) -> None:
    """The calculator: one JSON request a line in, one answer a line out."""
    import json

    from engine.calculator import calculate
    from engine.core.errors import DeskError
    from engine.core.text.reading import Unreadable, read_message
    from engine.core.text.streams import listed_messages

    def answer(request: object) -> object:
        try:
            return calculate(read_message(request))
        except Unreadable as error:
            return {"error": {"code": error.code, "path": "", "message": error.cause}}

    with opened_input(source) as stream:
        try:
            for request in listed_messages(stream, encoding):
                print(json.dumps(answer(request)), flush=True)
        except Unreadable as error:
            raise DeskError(f"{'The input' if source == '-' else source} is {error}.") from None
