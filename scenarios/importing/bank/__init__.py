"""The bank that the sheets describe: reading each sheet's rows, checking that they balance, and grouping small ones."""
