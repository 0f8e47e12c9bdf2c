"""What the trainers' commands work out and print."""
