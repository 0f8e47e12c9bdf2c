"""What a candidate submits, and how a message is read and checked as one."""
