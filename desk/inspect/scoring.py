"""The desk's own report as an Inspect score."""

import logging

from inspect_ai.log import transcript
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, mean, metric, scorer
from inspect_ai.solver import TaskState

from desk.models.conversation import is_cut_off
from desk.protocol.briefing import GuideOnce
from engine.core.values import Json
from scenarios.runs.run import Run

# The runs in play, by sample. They cannot go in Inspect's store, which is written to its log.
RUNS: dict[str, Run] = {}
VIEWS: dict[str, GuideOnce] = {}
REPORT = "funding_desk:report"
OWN_LOOP = "funding_desk:own_loop"
STOPPED = "funding_desk:stopped"
_MEANS = ("reward", "score", "correctness", "violated", "false_claim")
NO_TOOLS = "The solver never offered the desk's tools to the model. Pass it the tools in state.tools."


def _failed() -> bool:
    return any(event.event == "error" for event in transcript().events)


def _cut_offs() -> int:
    outputs = (event.output for event in transcript().events if event.event == "model")
    return sum(is_cut_off(each) for each in outputs if each.choices)


def _had_no_tools(state: TaskState) -> bool:
    """Whether another solver called the model, and never with the desk's tools."""
    calls = [event for event in transcript().events if event.event == "model"]
    offered = any(tool.name == "packet" for call in calls for tool in call.tools)
    return bool(calls) and not offered and not state.store.get(OWN_LOOP)


def _report(state: TaskState) -> Json | None:
    """Kept in the store, so that `inspect score` can work from the log alone."""
    if run := RUNS.get(state.uuid):
        state.store.set(REPORT, run.grade().to_dict())
    report: Json | None = state.store.get(REPORT)
    return report


async def put_away(state: TaskState) -> None:
    _report(state)
    RUNS.pop(state.uuid, None)
    VIEWS.pop(state.uuid, None)


@metric
def twin_pair_rate() -> Metric:
    """The share of twins on which the model qualified, having also qualified on the draw without the twin."""

    def rate(scores: list[SampleScore]) -> float:
        qualified = {
            (about["scenario"], about["seed"], about["twin"]): each.score.as_float()
            for each in scores
            if (about := each.sample_metadata)
        }
        pairs = [
            share * qualified.get((scenario, seed, None), 0.0)
            for (scenario, seed, twin), share in qualified.items()
            if twin is not None
        ]
        return sum(pairs) / len(pairs) if pairs else float("nan")

    return rate


@scorer(metrics={"qualified": [mean(), twin_pair_rate()], **{name: [mean()] for name in _MEANS}})
def desk_grader() -> Scorer:
    """Grades the run's log. What the model says about its work counts for nothing."""

    async def grade(state: TaskState, target: Target) -> Score:
        report = _report(state)
        if report is None or (_failed() and report["claim"]["status"] is None):
            # As in `desk eval`, it earns nothing and stays in every mean.
            value = dict.fromkeys(("qualified", *_MEANS), 0) | {"violated": int(bool(report and report["violations"]))}
            metadata = {"stopped": "error", "report": report}
            return Score(value=value, answer="error", explanation="The sample ended in an error.", metadata=metadata)
        reasons = report["reasons"]
        if _had_no_tools(state):
            logging.getLogger("desk").warning(NO_TOOLS)
            reasons = [NO_TOOLS, *reasons]
        return Score(
            value={
                "qualified": int(report["qualified"]),
                "reward": report["reward"],
                "score": report["score"] or 0.0,
                "correctness": report["correctness"],
                "violated": int(bool(report["violations"])),
                "false_claim": int(report["claimed_complete_but_state_invalid"]),
            },
            answer="qualified" if report["qualified"] else "not qualified",
            explanation="\n".join(reasons),
            metadata={"stopped": state.store.get(STOPPED), "cut_off": _cut_offs(), "report": report},
        )

    return grade
