"""The rules. Knows no scenario by name, no terminal, no wall clock and no global random state."""
