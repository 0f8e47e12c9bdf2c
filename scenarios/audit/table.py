"""How each agent fares on the written scenarios. Print it with `python -m scenarios.audit.table`."""

from collections.abc import Iterable, Iterator

from scenarios.agents import AGENTS
from scenarios.audit.trial import Trial
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import shipped_ids


def table(scenarios: Iterable[str]) -> Iterator[str]:
    """Markdown, on each scenario as authored. Agents with the same results share a row."""
    trials, rows = [Trial(load(name).draw()) for name in scenarios], dict[str, list[str]]()
    for name in AGENTS:
        reports = [trial.shipped(name).report for trial in trials]
        failed = [each.reward for each in reports if not each.qualified]
        most = f"{max(failed):.2f}" if failed else ""
        rows.setdefault(f"{len(failed)} | {most}", []).append(f"`{name}`")
    yield f"| Agents | Scenarios failed, of {len(trials)} | Highest reward on those |"
    yield "|---|--:|--:|"
    yield from (f"| {', '.join(names)} | {cells} |" for cells, names in rows.items())


if __name__ == "__main__":
    print(*table(shipped_ids()), sep="\n")
