"""For each failure mode, the reference with that fault and no other."""
