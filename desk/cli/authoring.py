"""Commands for those who write scenarios and keep families."""
