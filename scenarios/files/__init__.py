"""Reading a YAML scenario into a draw."""
