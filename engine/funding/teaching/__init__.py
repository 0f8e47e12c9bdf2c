"""Explaining the desk to a learner. Nothing here is graded."""
