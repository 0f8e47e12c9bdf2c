"""The Textual app. It shows a session and builds batches, and decides nothing."""
