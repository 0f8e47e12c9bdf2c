"""Plain functions from a book or a report to rows of text."""
