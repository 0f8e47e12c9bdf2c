"""The task set for verifiers, which finds one by importing a top-level module: `vf-eval funding-desk`."""

from desk.verifiers.taskset import DeskHarness, DeskTaskset

__all__ = ["DeskHarness", "DeskTaskset"]
