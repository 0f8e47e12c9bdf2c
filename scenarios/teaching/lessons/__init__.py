"""What a run teaches, in words that the app and the debrief share."""
