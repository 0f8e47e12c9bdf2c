"""Dialogs in which a person builds the parts of a batch."""
