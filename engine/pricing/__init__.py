"""Prices, exposures and capital as pure functions of floats. See docs/equations.md."""
