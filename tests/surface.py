"""Everything that programs outside the project may rely on, one line each.

python -m tests.surface    # adds what is new to stored/surface.txt; nothing is ever taken out
"""

import hashlib
import inspect
from dataclasses import fields, is_dataclass
from pathlib import Path

import typer

import desk
from desk.cli import app
from engine import calculator
from engine.core.session.schemas import SCHEMAS, schema
from engine.core.values import canonical
from engine.domains import DOMAINS
from scenarios.agents import AGENTS
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import every_id
from scenarios.files.schema import scenario_schema

PINNED = Path(__file__).parent / "stored" / "surface.txt"


def _parameters(name, function):
    yield f"python {name}()"
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if each.kind == each.KEYWORD_ONLY else f"at {place}"
        default = "" if each.default is each.empty else f"={each.default!r}"
        if each.name != "self":
            yield f"python {name}({each.name}{default}) {where}"


def python():
    for name in desk.__all__:
        yield f"python {name}"
        value = getattr(desk, name)
        if inspect.isfunction(value):
            yield from _parameters(name, value)
        elif inspect.isclass(value):
            yield from (f"python {name}.{each.name}" for each in (fields(value) if is_dataclass(value) else ()))
            for member, method in vars(value).items():
                if member.startswith("_"):
                    continue
                if inspect.isfunction(method):
                    yield from _parameters(f"{name}.{member}", method)
                elif isinstance(method, property):
                    yield f"python {name}.{member}"


def commands(command=None, name="desk"):
    command = command or typer.main.get_command(app)
    yield f"command {name}"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield from (f"command {name} argument {place}" for place, _ in enumerate(arguments, 1))
    yield from (f"command {name} {flag}" for each in command.params if each not in arguments for flag in each.opts)
    for inner, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{name} {inner}")


def _keys(node, path):
    """Each key of a JSON Schema, and each name that a key may hold."""
    if isinstance(node, list):
        for each in node:
            yield from _keys(each, path)
    elif isinstance(node, dict):
        yield from (f"{path} = {name}" for name in (*node.get("enum", ()), *filter(None, [node.get("const")])))
        for keyword, inner in node.items():
            if keyword in ("properties", "$defs"):
                for name, each in inner.items():
                    yield f"{path}.{name}"
                    yield from _keys(each, f"{path}.{name}")
            else:
                yield from _keys(inner, path)


def schemas():
    for name in SCHEMAS:
        yield from _keys(schema(name, list(DOMAINS.values())), f"schema {name}")
    yield from _keys(scenario_schema(), "schema scenario")
    for kind, request in calculator.schemas().items():
        yield from _keys(request, f"schema calculator.{kind}")


def names():
    yield from (f"agent {name}" for name in AGENTS)
    for name in every_id():
        yield f"scenario {name}"
        yield from (f"scenario {name} twin {twin}" for twin in load(name).twins)


def draws():
    """By scenario, version and rules, a digest of what two seeds draw."""
    for name in every_id():
        for scenario in dict.fromkeys((load(name), load(name).under(2))):
            drawn = [scenario.draw(seed, None, None) for seed in (None, 1)]
            digest = hashlib.sha256(canonical([(each["days"], each["responses"]) for each in drawn])).hexdigest()
            rules = "" if scenario.rules.number == 1 else f" rules {scenario.rules.number}"
            yield f"draw {name} version {drawn[0]['version']}{rules}: {digest[:16]}"


def surface():
    return {*python(), *commands(), *schemas(), *names(), *draws()}


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines()) if PINNED.exists() else set()


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | surface())), encoding="utf-8")
