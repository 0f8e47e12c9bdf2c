"""What the episodes that are still to be played will cost in tokens, in words."""

from collections import Counter
from collections.abc import Iterable, Mapping

from desk.evaluation.manifest import episodes_in
from desk.evaluation.outcomes import Episode
from desk.models.estimate import estimate
from desk.models.settings import ModelSettings
from desk.printing.progress import with_progress
from engine.core.values import Json
from scenarios.catalogue.scenario import Scenario
from scenarios.runs.run import begin


def cost_words(
    model: ModelSettings, key: bytes | None, manifest: Json, by_id: Mapping[str, Scenario], settled: Iterable[Episode]
) -> str:
    """The first draw of each scenario stands for all of them."""
    left = Counter({each["id"]: episodes_in(manifest, each) for each in manifest["scenarios"]})
    left -= Counter(each.scenario for each in settled)
    estimates = {}
    for name in with_progress(left, "scenarios' tokens estimated", len(left)):
        session = begin(by_id[name], seed=manifest["seeds"] and 1, protected=True, key=key).session
        estimates[name] = estimate(session, model)
    billed = sum(each.billed * left[name] for name, each in estimates.items())
    longest, count = max(estimates, key=lambda name: estimates[name].context), left.total()
    return (
        f"Playing {count:,} episode{'s' * (count != 1)} will bill about {_rounded(billed)} tokens, before any discount "
        f"for caching.\nThe context will grow to about {_rounded(estimates[longest].context)} tokens, on {longest}.\n"
        "That is for the shortest sound play. A model that reads, thinks or errs uses more."
    )


def _rounded(tokens: int) -> str:
    return f"{float(f'{tokens:.2g}'):,.0f}"
