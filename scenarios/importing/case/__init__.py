"""Writing a bank as a scenario file that a trainer can read and edit."""
