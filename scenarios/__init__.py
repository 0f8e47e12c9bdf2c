"""The cases, and who plays them."""
