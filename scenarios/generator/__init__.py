"""Composes a fresh desk from a seed. It builds each world round a known solution, and never asks the planner."""
