"""Runs retold for teaching: one day by day, two side by side, and the demos of the failure modes."""
