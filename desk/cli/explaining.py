"""The working behind the figures."""
