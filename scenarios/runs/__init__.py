"""Starting, saving and resuming a run of a scenario."""
