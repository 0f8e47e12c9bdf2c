"""Hints, worked answers, and what decides a move."""
