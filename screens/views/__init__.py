"""What the screens say: plain functions from a book or a report to rows of text."""
