"""Damage scenario files at random. Whatever happens must be a message with a line, or a run that can be graded.

python -m tests.scenarios.files.fuzzing 3000
"""

import random
import re
import resource
import signal
import sys
import tempfile
from pathlib import Path

import desk
from scenarios.agents import AGENTS
from scenarios.catalogue.authoring import TEMPLATE
from scenarios.catalogue.scenario import LIBRARY
from scenarios.files.source import ScenarioError

VALUE = re.compile(r"(?<=\w: )(\"[^\"\n]*\"|\[[^\]\n]*\]|\$\{[^}\n]*\}|[^,{}\n]+)")
ODD = (
    *("0", "-1", "1", "0.01", "1e23", "9999", "-100%", "100%", "250000bp", "nan", "yes", "~", '""'),
    *("[]", "{}", "[[1]]", "{a: 1}", "[{a: 1}]", "*a", '"${1/0}"', '"${today}"', '"${"', "é\u202e"),
    *("day 0", "day 9999 09:00", "day -9999", "day 1 + 300 years", "1900-01-01", "2300-12-31 23:59", "T+999 00:00"),
    *("PTY-1", "ACC-1", "LOT-1", "REQ-1", "[PTY-1, PTY-1]"),
)
OPERANDS = ("0", "1", "-1", "1e23", "0.001bp", "5m", "100%", "yes", "today", "ois", "amount", "'a'", "[1]", "x.y")
OPERATIONS = (
    "{} + {}",
    "{} * {}",
    "{} / {}",
    "{} ** {}",
    "-({})",
    "not {}",
    "{} < {}",
    "{} and {}",
    "{} if {} else {}",
)
OPERATIONS += ("round({}, {})", "min({})", "max({}, {}, {})", "{}({})", "({}", "lambda: {}")
MOST_BYTES, MOST_SECONDS = 2**31, 60


def expression(chance, depth):
    if depth == 0 or chance.random() < 0.2:
        return chance.choice(OPERANDS)
    operation = chance.choice(OPERATIONS)
    return operation.format(*(expression(chance, depth - 1) for _ in range(operation.count("{}"))))


def damaged(text, chance):
    values, lines = list(VALUE.finditer(text)), text.split("\n")
    place, other, spot = chance.choice(values), chance.choice(values), chance.randrange(len(text))
    line, way = chance.randrange(len(lines)), chance.random()
    if way < 0.15:
        return f'{text[: place.start()]}"${{{expression(chance, 3)}}}"{text[place.end() :]}'
    if way < 0.8:
        return text[: place.start()] + (chance.choice(ODD) if way < 0.55 else other[0]) + text[place.end() :]
    if way < 0.9:
        return "\n".join(lines[:line] + [lines[line]] * chance.choice((0, 2)) + lines[line + 1 :])
    return text[:spot] + chance.choice(("", ":", "{", "}", ",", '"', "\t", "\0", "&", "!", "\n")) + text[spot + 1 :]


def try_one(number, folder):
    """Whether the damaged file could be played. The number replays any failure."""
    chance = random.Random(number)
    original = chance.choice(
        [TEMPLATE, *sorted(LIBRARY.glob("*.yaml")), *sorted(LIBRARY.glob("generated/open-[12].yaml"))]
    )
    path = Path(folder) / "damaged.yaml"
    path.write_text(damaged(original.read_text(encoding="utf-8"), chance), encoding="utf-8")
    try:
        run = desk.start(path, seed=chance.choice((None, number)), protected=True)
    except ScenarioError as error:
        assert error.mistakes
        assert all(each.line >= 1 and each.message for each in error.mistakes)
        return False
    run.session.packet(full=True)
    AGENTS["reference"].play(run.session)
    run.grade()
    return True


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    count, played = int(sys.argv[1]), 0
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(count):
            signal.alarm(MOST_SECONDS)
            try:
                played += try_one(number, scratch)
            except BaseException as error:
                error.add_note(f"It was damaged file number {number}.")
                raise
    print(f"{played} of {count} were played, and the rest refused; none crashed.")
