"""Marking a run from its log: the checks, the scores and the report."""
