"""Rows of text that need the open run: the draft batch, and the list of what is on today."""
