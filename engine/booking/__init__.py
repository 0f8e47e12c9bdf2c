"""Facility booking: put a signed offer on the loan system, and nothing else."""

from engine.booking.grading.differences import headline_fields

__all__ = ["headline_fields"]
