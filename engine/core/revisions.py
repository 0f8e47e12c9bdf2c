"""The numbers that say which rules a script was written for, and which grader marked a run."""

from engine.core.errors import DeskError
from engine.core.values import shown

# The one set of rules that this version plays.
RULES = 2
# Raise this whenever a verdict or a reward could change. Revisions 1 and 2 are the graders of rules 1 and rules 2 in
# the releases that did not record a revision.
GRADER = 6


def check_rules(stated: object) -> None:
    """Refuses a call that was written for other rules. None states nothing."""
    if stated is None or (stated == RULES and not isinstance(stated, bool)):
        return
    if stated == 1:
        raise DeskError(
            "Rules 1 have been removed. Leave out --rules or rules=, or give 2. Scores will differ, since every move "
            "is now judged: `desk regrade DIR --out DIR2` grades an earlier evaluation by the same rules."
        )
    raise DeskError(f"There are no rules {shown(stated)}. Leave out --rules or rules=, or give {RULES}.")
