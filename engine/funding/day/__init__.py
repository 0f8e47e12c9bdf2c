"""One business day: the morning, executing a batch, settlement, and projecting to tomorrow."""
