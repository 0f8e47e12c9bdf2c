"""The manual's table of agents by scenario. Print it with `python -m scenarios.audit.table`."""

from collections.abc import Iterable, Iterator

from scenarios.agents import AGENTS
from scenarios.audit.trial import Trial
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import shipped_ids


def table(scenarios: Iterable[str], agents: list[str]) -> Iterator[str]:
    """Markdown: each agent's reward on each scenario as authored, in bold where it qualifies."""
    yield f"| Scenario | {' | '.join(agents)} |"
    yield "|---|" + "--:|" * len(agents)
    for name in scenarios:
        trial = Trial(load(name).draw())
        reports = (trial.shipped(agent).report for agent in agents)
        cells = (f"**{each.reward:.2f}**" if each.qualified else f"{each.reward:.2f}" for each in reports)
        yield f"| `{name}` | {' | '.join(cells)} |"


if __name__ == "__main__":
    for roles in (("sound", "trivial"), ("flawed",)):
        print(*table(shipped_ids(), [each.name for each in AGENTS.values() if each.role in roles]), "", sep="\n")
