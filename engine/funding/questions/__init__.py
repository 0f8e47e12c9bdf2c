"""The figures that a scenario can ask for."""
