"""The line that tells a person about later rules."""

from collections.abc import Iterable

from engine.core.rules import FIRST
from scenarios.catalogue.scenario import Scenario

LATER_RULES = "This used rules 1, the default here. Add --rules 2 to a new run to have each decision judged."


def later_rules_lines(scenarios: Iterable[Scenario], chosen: int | None) -> list[str]:
    """One line if nobody chose the rules and a shipped scenario plays under rules 1, and otherwise none."""
    by_default = chosen is None and any(each.shipped and each.rules is FIRST for each in scenarios)
    return [LATER_RULES] if by_default else []
