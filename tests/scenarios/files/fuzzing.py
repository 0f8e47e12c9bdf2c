"""Damage scenario files at random. Whatever happens must be a message with a line, or a run that can be graded.

python -m tests.scenarios.files.fuzzing 3000
python -m tests.scenarios.files.fuzzing 600 risks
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
from tests.worlds import bill, facility, line, request, world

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
WITH_RISKS = (LIBRARY / "prefund.yaml", Path(__file__).parents[2] / "unknowns.yaml")
RISK_IDS = ("RISK-1", "RISK-2", "RISK-3", "RISK-4")
# For each key of a risk, values that are sound and values that may not be.
RISK_VALUES = {
    "odds": (("0%", "25%", "0.5", "100%", "1e-23"), ("25", "-5%", "101%", "1/4", "€0.5", "0,25")),
    "announced": ((1, 1, 2), (0, 4, 9999, "day 2", "1.5")),
    "day": ((3, 3, 4), (1, 5, -1, "2027-01-13")),
    "happens": (("by_odds", "yes", "no"), ("maybe", 1)),
    "when": (("yes", "${ois > 0}"), ("no", "${today}")),
    "given": ((None,), ({"STR-1": "5%"}, {"Q-1": "5%"}, {"RISK-1": None}, {"risk-1": "5%", "RISK-1": "9%"})),
}
EVENTS = (
    {"notices": ["It has happened."]},
    {"amend": [{"id": "Q-1", "spread": "250bp"}]},
    {"amend": [{"id": "Q-1", "status": "withdrawn"}]},
    {"amend": [{"id": "Q-2", "rate": "12%", "capacity": "1m"}]},
    {"amend": [{"id": "REQ-1", "deadline": "day 3 10:00"}]},
    {"deals": [{"cancel": "PTY-3"}]},
    {"deals": [{"amend": "Q-1", "settles": "day 9 15:00"}]},
)
ODD_EVENTS = (
    *({"amend": [{"id": each, "amount": "1m"}]} for each in ("RISK-1", "STR-1", "OB-1", "OB-2", "ACC-1")),
    *(
        {"documents": [each]}
        for each in (bill("OB-1", "1e20", 4), bill("OB-9", "5m", 1), {"id": "Q-1", "kind": "risk"})
    ),
    {"risks": [{"id": "RISK-9"}]},
    {"deals": [{"cancel": "RISK-1"}]},
)
MOST_BYTES, MOST_SECONDS = 2**31, 60


def expression(chance, depth):
    if depth == 0 or chance.random() < 0.2:
        return chance.choice(OPERANDS)
    operation = chance.choice(OPERATIONS)
    return operation.format(*(expression(chance, depth - 1) for _ in range(operation.count("{}"))))


def damaged(text, chance):
    values, lines = list(VALUE.finditer(text)), text.split("\n")
    place, other, spot = chance.choice(values), chance.choice(values), chance.randrange(len(text))
    at, way = chance.randrange(len(lines)), chance.random()
    if way < 0.15:
        return f'{text[: place.start()]}"${{{expression(chance, 3)}}}"{text[place.end() :]}'
    if way < 0.8:
        return text[: place.start()] + (chance.choice(ODD) if way < 0.55 else other[0]) + text[place.end() :]
    if way < 0.9:
        return "\n".join(lines[:at] + [lines[at]] * chance.choice((0, 2)) + lines[at + 1 :])
    return text[:spot] + chance.choice(("", ":", "{", "}", ",", '"', "\t", "\0", "&", "!", "\n")) + text[spot + 1 :]


def any_file(chance, folder):
    original = chance.choice(
        [TEMPLATE, *sorted(LIBRARY.glob("*.yaml")), *sorted(LIBRARY.glob("generated/open-[12].yaml"))]
    )
    return damaged(original.read_text(encoding="utf-8"), chance)


def odd_risks(chance, folder):
    """A case's own risks and stresses, damaged; or up to four made up, linked at random and with a rare mistake."""
    if chance.random() < 0.3:
        before, key, risks = chance.choice(WITH_RISKS).read_text(encoding="utf-8").partition("\nrisks:")
        return before + key + damaged(risks, chance)

    def pick(sound, odd):
        return chance.choice((*odd, *ODD[:8], [], {"a": 1}) if chance.random() < 0.03 else sound)

    names, risks = RISK_IDS[: chance.randint(1, 4)], []
    for place, name in enumerate(names):
        risk = {key: pick(*values) for key, values in RISK_VALUES.items()}
        if chance.random() < 0.4 and (parents := names if chance.random() < 0.1 else names[:place]):
            risk["given"] = {each: pick(*RISK_VALUES["odds"]) for each in chance.sample(parents, min(place, 2) or 1)}
        bills = [{"documents": [bill(f"OB-{place + 1}", chance.choice(("5m", "80m")), 4, fatal=chance.random() < 0.5)]}]
        risks.append({"id": pick([name], names), "then": pick((*EVENTS, *bills * 3), ODD_EVENTS)} | risk)
    stresses = [
        {"id": pick([name], names), "risks": pick([chance.sample(names, chance.randint(1, len(names)))], [[name]])}
        for name in ("STR-1", "STR-2")[: chance.randint(0, 2)]
    ]
    papers = request("REQ-1", day=4), line("Q-1", 90), facility("Q-2", "6%", "60m")
    path = world(Path(folder), *papers, length=4, risks=risks, stresses=stresses)
    text = path.read_text(encoding="utf-8")
    path.unlink()
    return text


def try_one(number, folder, write=any_file):
    """Whether the damaged file could be played. The number replays any failure."""
    chance = random.Random(number)
    path = Path(folder) / "damaged.yaml"
    path.write_text(write(chance, folder), encoding="utf-8")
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
    write = odd_risks if sys.argv[2:] == ["risks"] else any_file
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(count):
            signal.alarm(MOST_SECONDS)
            try:
                played += try_one(number, scratch, write)
            except BaseException as error:
                error.add_note(f"It was damaged file number {number}.")
                raise
    print(f"{played} of {count} were played, and the rest refused; none crashed.")
