"""Plain text for the command line: reports, tables, and writing to the terminal."""
