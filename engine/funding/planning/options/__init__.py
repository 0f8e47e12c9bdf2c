"""The dated ways of meeting each matter, and the trades that support them with cash or capital."""
