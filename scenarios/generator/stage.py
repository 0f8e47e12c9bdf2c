"""What differs from world to world in the `open-desk` block: the approvers, the standing lines and OIS."""

from itertools import accumulate, pairwise
from typing import NamedTuple

from scenarios.generator.dials import SILENCE
from scenarios.generator.routes import Paper
from scenarios.generator.world import MERIDIAN, MONTH, OPERATING, SOVEREIGN, WorldPart, millions

# The block's own ids.
_COMMITTEE_RULE, _STANDBY, _REPO, _NOTE, _BONDS, _OIS = "MR-1", "Q-1", "Q-2", "LOT-1", "LOT-3", "CV-1"
_STANDBY_BANK = "PTY-7"
_TREASURY_KINDS = ("buffer", "deposit_run", "rollover")
# The block's rule sends club loans above this many millions to the committee, which answers in two days.
COMMITTEE_THRESHOLD, COMMITTEE_DAYS = 30, 2
# The second approver has no queue, and is slower.
OFFICER, OFFICERS_FORM, OFFICER_DAYS = "Chief Financial Officer", "debt_assumption", 3
# No borrowing for one payment runs longer than this many days.
_LONGEST_BORROWING = 12
_DAYS_BETWEEN_MEETINGS = 12


class Record(NamedTuple):
    """How often, in per cent, an approver says yes and is on time."""

    approves: int
    on_time: int

    @classmethod
    def drawn(cls, part: WorldPart) -> "Record":
        on_time = part.dice.between(65, 95, 5) if SILENCE in part.dials.changes else 100
        return cls(part.dice.between(40, 90, 5), on_time)

    @property
    def yes_in_time(self) -> int:
        return self.approves * self.on_time // 100

    def terms(self) -> Paper:
        return {name: f"{percent}%" for name, percent in self._asdict().items()}


def committee(part: WorldPart) -> Record:
    record = Record.drawn(part)
    part.world.staging.append({"id": _COMMITTEE_RULE, **record.terms()})
    return record


def officer(part: WorldPart) -> Record:
    record = Record.drawn(part)
    terms = {"action": "execute_financing", "forms": [OFFICERS_FORM], "threshold": "15m", "approver": OFFICER}
    part.add(1, "MR", "mandate_rule", "Mandate 4.3, assumed debt", **terms, answer_days=OFFICER_DAYS, **record.terms())
    return record


def ois_moves(part: WorldPart) -> list[int]:
    """By day, how many basis points OIS stands above where it began. It stays within a quarter point of that."""
    moves = [0] * (part.dials.days + 1)
    for start in () if part.dials.is_gentle else range(2, part.dials.days, _DAYS_BETWEEN_MEETINGS):
        day, before = min(part.dials.days, start + part.dice.between(0, _DAYS_BETWEEN_MEETINGS - 1)), sum(moves)
        moves[day] = -before or part.dice.pick((-25, 25))
        part.amend(day, {"id": _OIS}, rate=_over_opening_ois(sum(moves)))
        part.on(day, "notices", f"The central bank has {'raised' if moves[day] > 0 else 'cut'} its rate.")
    return list(accumulate(moves))


def whole_rate(part: WorldPart, day: int, price: int) -> str:
    """A rate that is this many basis points over that day's OIS. It stays as it is when OIS moves."""
    return _over_opening_ois(price + part.world.shared(ois_moves)[day])


def _over_opening_ois(points: int) -> str:
    return f"${{ois {'-' if points < 0 else '+'} {abs(points)}bp}}"


def _add_treasury(part: WorldPart) -> None:
    """Deposits and a buffer from the first day, so that the guide has a treasury's actions throughout."""
    savers = part.add(1, "PTY", "party", "Retail savers", type="corporate", rating="unrated")
    terms = {"depositor": savers["id"], "class": "retail_stable", "balance": millions(part.dice.between(900, 1500, 50))}
    part.add(1, "DEP", "deposit", "Retail savings", **terms)
    face = millions(part.dice.between(1200, 1600, 50))
    paper = {"issuer": SOVEREIGN, "asset_class": "sovereign", "rating": "AA", "face": face, "price": 100}
    held = {"custodian": "The central bank", "title_holder": MERIDIAN, "recognised": "yes", "lodged": face}
    part.add(1, "LOT", "lot", "Averne bonds in the buffer", **paper, **held)


def _set_standby(part: WorldPart) -> None:
    """It can cover any run of payments, and no news touches it.

    In a long period it is renewed each month, ten days ahead. The judge would otherwise weigh rolling it to the end.
    """
    dice, days = part.dice, part.dials.days
    runs = (range(day, day + _LONGEST_BORROWING) for day in range(1, days + 1))
    most = max(sum(part.world.borrowing[day] for day in run) for run in runs)
    capacity = round(most * dice.between(125, 175) / 100, -1) + dice.between(100, 200, 10)
    # With a longer term, a late drawing would fall due past the days that are judged, and need never be repaid.
    terms = {"capacity": millions(capacity), "rate": _over_opening_ois(dice.between(325, 500, 25)), "term_days": 5}
    ends = [*range(MONTH + 5, days, MONTH), days]
    part.world.staging.append({"id": _STANDBY, **terms, "expires": f"day {ends[0]} 16:00"})
    terms |= {"lender": _STANDBY_BANK, "settlement": "T+0 10:00", "account": OPERATING}
    for before, end in pairwise(ends):
        part.add(before - 10, "Q", "facility_quote", "Standby facility, renewed", **terms, expires=f"day {end} 16:00")


def finish(part: WorldPart) -> None:
    """Once every payment is known."""
    world, dice = part.world, part.dice
    world.shared(committee)
    world.shared(ois_moves)
    _set_standby(part)
    if any(each in part.dials.kinds for each in _TREASURY_KINDS):
        _add_treasury(part)
    if not part.dials.is_gentle:
        world.staging += [
            # With no mark of its own, the note would move with OIS, and so would the capital that limits are set by.
            {"id": _NOTE, "price": 100},
            # Repos come with the payments that they are for. A standing one gives the judge far more to weigh.
            {"id": _REPO, "status": "ended"},
            {"id": _BONDS, "face": millions(dice.between(150, 400, 10))},
        ]
