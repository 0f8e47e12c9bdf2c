"""Commands for those who write scenarios and keep families."""

import math
import shlex
from pathlib import Path
from typing import Annotated

import typer

from desk.cli.app import AsJson, Encoding, app
from desk.cli.streams import print_result
from desk.printing.console import print_json, say, tell
from desk.printing.layout import table

CHECKED_SEEDS = 10

family = typer.Typer(
    help="The registry of lineage, splits and exposure; make a secret key.", no_args_is_help=True, rich_markup_mode=None
)
app.add_typer(family, name="family")


@app.command()
def new(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write. Its name gives the id.")],
    original: Annotated[
        str | None, typer.Option("--from", metavar="SCENARIO", help="Copy this scenario or block, not the template.")
    ] = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Start a scenario file to edit. Never overwrites."""
    from scenarios.catalogue.authoring import copy_block, new_file, shipped_block
    from scenarios.catalogue.lookup import load
    from scenarios.catalogue.scenario import every_id

    if original and original not in every_id() and not Path(original).exists() and (block := shipped_block(original)):
        copy_block(out, block)
        told = f"Wrote {out}. Keep it in a `blocks` folder beside your scenario, which says: use: [{out.stem}]"
        print_result({"block": out.stem, "path": str(out)}, [told], as_json=as_json)
        return
    name = new_file(out, None if original is None else load(original, encoding))
    told = f"Wrote {out}, with the id {name}. Edit it, then run: desk check {shlex.quote(str(out))}"
    print_result({"id": name, "path": str(out)}, [told], as_json=as_json)


@app.command("import")
def import_sheets(
    source: Annotated[
        Path | None, typer.Argument(metavar="DIR|FILE.xlsx", help="A folder of CSV sheets, or a workbook.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The scenario file to write.")] = None,
    template: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write an example bank here, as CSV sheets and as a workbook.")
    ] = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Turn a bank's own sheets into a scenario. Never overwrites."""
    if template and not (source or out):
        _write_template(template, as_json=as_json)
    elif source and out and not template:
        _import_bank(source, out, encoding, as_json=as_json)
    else:
        raise typer.BadParameter("give the sheets and --out FILE, or else --template DIR alone.")


def _write_template(folder: Path, *, as_json: bool) -> None:
    from scenarios.importing.template import write_template

    *sheets, workbook = write_template(folder)
    lines = [
        f"Wrote an example bank to {folder}, as CSV sheets and as {workbook.name}. Edit either, then run one of:",
        *(f"  desk import {shlex.quote(str(each))} --out ours.yaml" for each in (workbook, folder)),
    ]
    print_result({"sheets": list(map(str, sheets)), "workbook": str(workbook)}, lines, as_json=as_json)


def _import_bank(source: Path, out: Path, encoding: str | None, *, as_json: bool) -> None:
    from scenarios.importing.importer import import_bank

    name, opening, notes = import_bank(source, out, encoding)
    for each in notes:
        tell(f"Note: {each}")
    # Rounded down, as on the morning's statement.
    lcr, nsfr = ("none" if each is None else f"{math.floor(each * 1000) / 10}%" for each in (opening.lcr, opening.nsfr))
    days = opening.survival_days
    lines = [
        f"Wrote {out}, with the id {name}.",
        f"On the first morning the LCR is {lcr}, the NSFR {nsfr}, and the survival horizon {days} days.",
        f"To see that it can be won, run: desk audit {shlex.quote(str(out))}",
    ]
    print_result({"id": name, "path": str(out), **opening._asdict(), "notes": notes}, lines, as_json=as_json)


@app.command()
def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A scenario file.")],
    seeds: Annotated[int, typer.Option(metavar="N", min=0, help="Also draw seeds 1 to N.")] = CHECKED_SEEDS,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Find the mistakes in a scenario file, each with its line. `desk audit` shows whether it can be won."""
    from scenarios.catalogue import authoring

    mistakes, warnings, draws = authoring.check(file, seeds, encoding)
    if as_json:
        listed = {"mistakes": mistakes, "warnings": warnings}
        print_json({"ok": not mistakes, **{name: [each._asdict() for each in found] for name, found in listed.items()}})
    else:
        say(*map(str, mistakes), *(f"{each.file}:{each.line}: warning: {each.message}" for each in warnings))
        count = f"{len(mistakes)} mistake{'s' * (len(mistakes) > 1)}"
        say(f"{file}: {count}." if mistakes else f"{file}: no mistakes in {draws} draw{'s' * (draws > 1)}.")
    raise typer.Exit(1 if mistakes else 0)


@family.command("list")
def list_families(as_json: AsJson = False) -> None:
    """List every known scenario, with its split and relatives."""
    from scenarios.catalogue.registry import listing

    listed = listing()
    rows = (
        (
            each["id"],
            each["family"],
            each["split"],
            "retired" if each["retired"] else "published" if each["published"] else "unpublished",
            ", ".join(each["relatives"]),
        )
        for each in listed
    )
    print_result(listed, table(("Scenario", "Family", "Split", "Exposure", "Relatives"), rows), as_json=as_json)


@family.command()
def register(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE|FOLDER...", help="Your own scenario files.")],
    split: Annotated[str, typer.Option(metavar="practice|validation|sealed")],
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Put scenarios in a split, all of them or none. Afterwards every command knows them by id."""
    from engine.core.values import parse_word
    from scenarios.catalogue import registry
    from scenarios.catalogue.lookup import load
    from scenarios.files.source import yaml_files

    try:
        chosen = next(each for each in registry.SPLITS if each == parse_word(split, registry.SPLITS))
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--split") from None
    try:
        registered = registry.register(
            [load(str(file), encoding) for path in paths for file in yaml_files(path) or [path]], chosen
        )
    except registry.RegistryRefusal as refusal:
        if as_json:
            print_json({"error": {"code": "refused", "message": str(refusal)}})
        tell(str(refusal))
        raise typer.Exit(1) from None
    if as_json:
        print_json(registered)
        return
    for each in registered:
        kin = f", with its relatives {', '.join(each['relatives'])}" if each["relatives"] else ""
        say(f"{each['id']} is in the {each['split']} split{kin}.")


@family.command()
def publish(
    name: Annotated[str, typer.Argument(metavar="SCENARIO", help="A registered id or family, or a scenario file.")],
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Record that an example has been seen in public. Its family and relatives leave sealed use for good."""
    from scenarios.catalogue import registry

    published, retired = registry.publish(name, encoding)
    lines = [f"Published: {', '.join(published)}.", f"Retired from sealed use: {', '.join(retired) or 'none'}."]
    print_result({"published": published, "retired": retired}, lines, as_json=as_json)


@family.command()
def keygen(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The key file to write.")] = Path("secret.key"),
    as_json: AsJson = False,
) -> None:
    """Make a secret key for --key-file. Never overwrites, and never prints the key."""
    from scenarios.catalogue.registry import make_key

    make_key(out)
    told = f"Wrote a new key to {out}. Keep it where no candidate can read it."
    print_result({"path": str(out)}, [told], as_json=as_json)
