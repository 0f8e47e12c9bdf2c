"""All that teaches: feedback for a learner, their progress, and the trainer's screens."""
