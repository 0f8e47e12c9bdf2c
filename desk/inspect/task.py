"""The task: which runs are played, and how each is set up."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import cast

from inspect_ai import Task, task
from inspect_ai._util.registry import registry_add, registry_info
from inspect_ai.dataset import Sample
from inspect_ai.solver import Generate, Solver, TaskState, solver

from desk.inspect.hooks import keep_log_private, listener
from desk.inspect.playing import desk_player, is_react, play_as_react
from desk.inspect.scoring import RUNS, VIEWS, desk_grader, put_away
from desk.models.settings import TURNS_A_DAY
from desk.models.tools import desk_tools
from desk.protocol.briefing import MEMORIES, GuideOnce
from desk.protocol.operations import INSTRUCTIONS
from desk.version import __version__
from engine.core.errors import DeskError
from engine.core.revisions import GRADER, check_rules
from engine.core.session.session import Session
from engine.core.values import shown
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import Scenario
from scenarios.runs.keys import chosen_key
from scenarios.runs.run import begin

ISOLATION = "model behind Inspect: given only the six operations, unless its solver adds tools"


@task
def funding_desk(
    scenario: str | list[str] = "practice",
    seeds: int | None = None,
    twins: bool = False,
    protected: bool = True,
    key_file: str | None = None,
    out: str | None = None,
    turns_a_day: int = TURNS_A_DAY,
    tools: bool = True,
    rules: int | None = None,
    changes: bool = False,
    memory: str = "all",
    public_draws: bool = False,
    encoding: str | None = None,
    signposts: bool = True,
) -> Task:
    """Run a bank's funding desk through six tools.

    Args:
        scenario: One or more shipped ids or scenario files.
        seeds: Play seeds 1 to this. Without it, each scenario is played once.
        twins: Also play every twin of each draw.
        protected: Hide the answers and the future from the model.
        key_file: Draw with this secret key, and not the user's own. The log holds the file's name, never the key.
        out: Keep each run as a file in this folder.
        turns_a_day: Stop a model that takes this many turns without reaching the next day.
        tools: False for a model that cannot call tools. It is shown the packet, and replies in JSON.
        rules: The rules that the caller was written for. Any but today's are refused.
        changes: After the first packet, give only what has changed, unless the model asks for the whole.
        memory: "notes" starts the history afresh each morning, from the notes and the whole packet.
        public_draws: Draw with no key, so that anyone can repeat the draws.
        encoding: That of scenario files which are not Unicode, such as windows-1252.
        signposts: False leaves `failed_premises` out of the packets. The draws are the same.
    """
    for name, number in (("seeds", 1 if seeds is None else seeds), ("turns_a_day", turns_a_day)):
        if isinstance(number, bool) or not isinstance(number, int) or number < 1:
            raise DeskError(f"{name} is a whole number of 1 or more, not {shown(number)}.")
    flags = {"twins": twins, "protected": protected, "tools": tools, "changes": changes, "public_draws": public_draws}
    for name, flag in (flags | {"signposts": signposts}).items():
        if not isinstance(flag, bool):
            raise DeskError(f"{name} is true or false, not {shown(flag)}.")
    if memory not in MEMORIES:
        raise DeskError(f"memory is {' or '.join(MEMORIES)}, not {shown(memory)}.")
    names = scenario.split(",") if isinstance(scenario, str) else scenario
    check_rules(rules)
    scenarios = _by_id([load(name, encoding) for name in names])
    # Paths are settled now, because Inspect may change folder before it plays.
    key = chosen_key(key_file, public_draws=public_draws, keyed_by_default=protected)
    folder = None if out is None else Path(out).resolve()
    hooks = listener()

    # The key stays in this closure: Inspect logs a solver's arguments, and a sample's metadata and store.
    @solver
    def desk_setup() -> Solver:
        async def open_run(state: TaskState, generate: Generate) -> TaskState:
            keep_log_private()
            RUNS[state.uuid] = run = begin(
                scenarios[state.metadata["scenario"]],
                seed=state.metadata["seed"],
                twin=state.metadata["twin"],
                protected=protected,
                path=None if folder is None else _run_file(folder, state),
                key=key,
                signposts=signposts,
                label=str(state.model),
                isolation=ISOLATION,
            )
            VIEWS[state.uuid] = view = GuideOnce(run.session, changes=changes)
            state.tools = [*state.tools, *desk_tools(cast(Session, view))]
            if is_react(steps := hooks.solvers_of(state.uuid)):
                return await play_as_react(steps[0], state, generate, turns_a_day)
            return state

        return open_run

    return Task(
        dataset=[sample for name, each in scenarios.items() for sample in _samples(name, each, seeds, twins)],
        setup=desk_setup(),
        solver=desk_player(turns_a_day, tools, memory),
        scorer=desk_grader(),
        score_on_error=True,
        cleanup=put_away,
        version=GRADER,
        metadata={"funding_desk": __version__, "scenarios": {n: each.content_hash for n, each in scenarios.items()}},
    )


def _by_id(scenarios: Sequence[Scenario]) -> dict[str, Scenario]:
    found: dict[str, Scenario] = {}
    for each in scenarios:
        name = each.draw()["scenario"]
        if found.setdefault(name, each).content_hash != each.content_hash:
            raise DeskError(f"{found[name].path} and {each.path} both have the id {name}. Give one another.")
    return found


def _samples(name: str, scenario: Scenario, seeds: int | None, twins: bool) -> Iterator[Sample]:
    """The model sees only the input, which is the same for all."""
    drawn: Sequence[int | None] = range(1, seeds + 1) if seeds else [None]
    for seed in drawn:
        for twin in (None, *(scenario.twins if twins else ())):
            yield Sample(
                input=INSTRUCTIONS,
                id=".".join(str(part) for part in (name, seed, twin) if part is not None),
                metadata={"scenario": name, "seed": seed, "twin": twin, "lineage": scenario.lineage},
            )


def _run_file(folder: Path, state: TaskState) -> Path:
    """Epochs and other models may share the folder, so the name holds the sample's uuid."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / (re.sub(r"[^\w.-]", "_", f"{state.sample_id}.{state.uuid}") + ".desk")
    if path.exists():  # An attempt that ended in an error. It is kept, under a name that `desk report` does not count.
        path.rename(next(aside for n in count(1) if not (aside := path.with_suffix(f".errored-{n}")).exists()))
    return path


# Inspect prefixes the name with the package in an ordinary install, and not in an editable one. Answer to both.
for _name in ("desk/funding_desk", "funding_desk"):
    registry_add(funding_desk, registry_info(funding_desk).model_copy(update={"name": _name}))
