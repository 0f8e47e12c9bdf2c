"""Explaining the desk to a learner: hints, worked answers, and what decides a move. Nothing here is graded."""
