"""The one door for what earlier releases stored. Everything behind it sees today's forms alone.

Nothing here writes to a file: each reader passes what it has read through, every time.
"""
