"""The funding desk's own checks: conduct, duties, client outcome, and the book's invariants."""
