"""Commands that offer a session to another program."""
