"""What the funding desk adds to the screens."""
