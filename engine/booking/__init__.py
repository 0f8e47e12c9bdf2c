"""Facility booking: put a signed offer on the loan system, and nothing else."""
