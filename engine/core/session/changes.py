"""What differs between two packets. With the earlier one, it says all that the later one does."""

from engine.core.session.packet import SECTIONS
from engine.core.values import Json, money_text

# Always given whole, because a player needs them for each batch.
EVERY_DAY = ("state_hash", "checkpoint", "clock", "finished", "claimed", "submissions_left", "receipts", "panels")
DOCUMENTS = tuple(section for section in SECTIONS if section not in EVERY_DAY)


def changes_between(before: Json, after: Json) -> Json:
    """A key that is left out is unchanged. Documents and balances are given one by one, and the rest whole."""
    changes: Json = {"changes_since": before["checkpoint"]}
    was = {each["id"]: each for section in DOCUMENTS for each in before[section]}
    for key, value in after.items():
        if key in DOCUMENTS:
            if news := [each for each in value if was.pop(each["id"], None) != each]:
                changes[key] = news
        elif key == "balances":
            closed = dict.fromkeys(sorted(before[key].keys() - value.keys()), money_text(0))
            if moved := {name: amount for name, amount in value.items() if before[key].get(name) != amount} | closed:
                changes[key] = moved
        elif key in EVERY_DAY or before.get(key) != value:
            changes[key] = value
    if "on_settlement" in before and "on_settlement" not in after:
        changes["on_settlement"] = {}
    return changes | ({"gone": sorted(was)} if was else {})
