"""`desk import`: a bank's own sheets, as a scenario."""
