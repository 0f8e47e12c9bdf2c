"""What the desk shows a learner: the guide, hints, each day's verdict, the report and retries."""
