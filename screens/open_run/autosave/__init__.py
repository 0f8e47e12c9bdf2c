"""Keeping the draft and the notes in the run file, which may be damaged or be open in another window too."""
