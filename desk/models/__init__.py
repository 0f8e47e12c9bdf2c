"""A language model at the desk, through Inspect's model API."""
