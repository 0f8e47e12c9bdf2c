"""Which scenarios exist, how they are related, and who may have seen them."""
