"""The desk as an environment for TRL's GRPO trainer. TRL takes any plain class, so nothing is imported from it."""

from typing import Any, cast

from desk.protocol.arrays import plain
from desk.protocol.briefing import GuideOnce
from desk.protocol.lines import as_text
from desk.protocol.operations import INSTRUCTIONS, perform_for_model
from engine.core.errors import DeskError
from engine.core.session.session import Session
from scenarios.catalogue.lookup import load
from scenarios.runs.run import PathLike, Run, begin, read_key

__all__ = ["DeskEnv"]

ISOLATION = "model in training: given only the six operations"


class DeskEnv:
    """Pass the class, or a `functools.partial` of it, as `environment_factory`.

    TRL makes a tool of each public method but `reset` and `get_reward`, and shows the model its docstring.
    """

    def __init__(self, scenario: PathLike = "open-1", *, key_file: PathLike | None = None) -> None:
        self._scenario, self._key = scenario, read_key(key_file)
        self._run: Run | None = None

    def reset(
        self,
        scenario: PathLike | None = None,
        seed: int | None = None,
        twin: str | None = None,
        key_file: PathLike | None = None,
        **row: Any,
    ) -> str:
        """Start a protected run. TRL passes a row of the data set, with any columns.

        All that is drawn follows from the row, so the rollouts that GRPO compares play the same desk.
        """
        chosen, key = load(scenario or self._scenario), read_key(key_file or None) or self._key
        self._run = begin(chosen, seed=plain(seed), twin=twin or None, protected=True, key=key, isolation=ISOLATION)
        self._view = cast(Session, GuideOnce(self._run.session))
        return INSTRUCTIONS

    def get_reward(self) -> float:
        """The report's reward, from 0 to 1, for the run as it stands."""
        return float(self._begun().grade().reward)

    def _begun(self) -> Run:
        if self._run is None:
            raise DeskError("No run has begun. Call reset.")
        return self._run

    def _perform(self, op: str, **arguments: Any) -> str:
        self._begun()
        return as_text(perform_for_model(self._view, op, arguments))

    def packet(self, full: bool | None = None, changes: bool | None = None) -> str:
        """Today's snapshot of the desk. Start here: its guide explains the actions, relations and scoring.

        Args:
            full: Add every document's text.
            changes: After the first packet, only what has changed is given. False gives the whole packet.
        """
        return self._perform("packet", full=full, changes=changes)

    def read(self, id: str) -> str:
        """Read one document, receipt or schema in full.

        Args:
            id: Like Q-41, Q-41@1, archive, receipts, schema:batch or schema:calculator.
        """
        return self._perform("read", id=id)

    def calculate(self, request: str) -> str:
        """Work out one figure. Changes nothing. Read schema:calculator for each kind's inputs.

        Args:
            request: A kind, with its inputs beside it, as JSON text.
        """
        return self._perform("calculate", request=request)

    def check(self, batch: str, format_only: bool | None = None) -> str:
        """Check the format of a batch without submitting it.

        Args:
            batch: The batch, as JSON text.
            format_only: Check only the format, which is all that this desk checks.
        """
        return self._perform("check", batch=batch, format_only=format_only)

    def submit(self, batch: str) -> str:
        """Submit a batch of actions, answers and conclusions. Once the packet says finished, submit the claim.

        Args:
            batch: The batch, as JSON text, like {"parent": "<state_hash>", "actions": [{"type": "hold"}]}.
        """
        return self._perform("submit", batch=batch)

    def notes(self, text: str | None = None) -> str:
        """Read your own notes, or replace them. They are not graded.

        Args:
            text: The new notes. Leave it out to read them.
        """
        return self._perform("notes", text=text)
