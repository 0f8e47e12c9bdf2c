"""A run in play: packets out, batches in, and all that its owner can do with it."""
