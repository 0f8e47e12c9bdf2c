"""Text from outside: turning bytes into it, reading JSON and YAML from it, and showing it safely."""
