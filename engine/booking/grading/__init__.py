"""Grading a booking. Nothing here uses the code that the actions run."""
