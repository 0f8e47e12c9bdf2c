"""The desk as a task set for verifiers, which is installed apart from the project."""
