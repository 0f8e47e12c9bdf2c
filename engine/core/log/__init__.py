"""A run's log: its records, their hash chain, the store that keeps them, and their replay."""
