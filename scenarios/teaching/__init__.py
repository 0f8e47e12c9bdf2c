"""Teaching with the cases: a learner's lessons, a trainer's demos, and classes."""
