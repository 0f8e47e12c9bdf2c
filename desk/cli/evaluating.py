"""Commands that play many runs."""
