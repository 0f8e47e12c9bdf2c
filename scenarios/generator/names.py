"""Invented names. No two parties in a world share one."""

from scenarios.generator.dice import Dice

_HEADS = [
    "Ash",
    "Bram",
    "Cald",
    "Dray",
    "Elver",
    "Farn",
    "Gild",
    "Hask",
    "Ister",
    "Jarn",
    "Kest",
    "Lang",
    "Mard",
    "Nor",
    "Orm",
    "Pen",
    "Quar",
    "Rosk",
    "Sel",
    "Tarn",
    "Ulver",
    "Vane",
    "Wick",
    "Yar",
    "Brack",
    "Cress",
    "Dover",
    "Hollin",
    "Marsh",
    "Thorn",
]
_ENDS = [
    "bury",
    "by",
    "combe",
    "dale",
    "den",
    "field",
    "ford",
    "gate",
    "ham",
    "holm",
    "hurst",
    "land",
    "ley",
    "mere",
    "mont",
    "ridge",
    "stead",
    "ton",
    "wald",
    "well",
]
BANKS = ("Bank", "Trust", "Savings", "Capital", "Mutual", "Merchant Bank", "Credit", "& Co")
COMPANIES = ("Shipping", "Foods", "Rail", "Mills", "Telecom", "Health", "Energy", "Timber", "Steel", "Water", "Ports")
FIRMS = ("LLP", "Advisory", "Audit LLP", "Data Services", "Custody Services")
GROUPS = ("Holdings", "Financial", "International")
_GROUP_ENDS = (
    *("arch", "beam", "bridge", "court", "crest", "crown", "guard", "hall", "haven", "hold"),
    *("light", "mark", "peak", "point", "rock", "shield", "spire", "star", "tower", "view"),
)
PLACES = [
    "Amsterdam",
    "Brussels",
    "Chicago",
    "Copenhagen",
    "Dubai",
    "Dublin",
    "Frankfurt",
    "Geneva",
    "Helsinki",
    "Lisbon",
    "Luxembourg",
    "Madrid",
    "Milan",
    "Montreal",
    "Mumbai",
    "Oslo",
    "Paris",
    "Prague",
    "Seoul",
    "Singapore",
    "Stockholm",
    "Sydney",
    "Tokyo",
    "Toronto",
    "Vienna",
    "Warsaw",
    "Wellington",
    "Zurich",
]


class NameMaker:
    def __init__(self) -> None:
        self._taken: set[str] = set()

    def fresh(self, dice: Dice, trades: tuple[str, ...]) -> str:
        """A group's name ends in another way, so that no bank seems to belong to it by its name alone."""
        ends = _GROUP_ENDS if trades is GROUPS else _ENDS
        while (name := f"{dice.pick(_HEADS)}{dice.pick(ends)} {dice.pick(trades)}") in self._taken:
            pass
        self._taken.add(name)
        return name
