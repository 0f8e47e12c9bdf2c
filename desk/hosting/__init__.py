"""`desk host`: many runs at once over HTTP, each at a secret URL."""
