"""The working behind the book's figures, and its pictures."""
