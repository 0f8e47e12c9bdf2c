"""The trainers' screens: the demos, and replaying or watching a run."""
