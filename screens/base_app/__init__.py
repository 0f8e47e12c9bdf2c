"""What every app shares: the look, the keys, help and the glossary, and care for odd terminals."""
