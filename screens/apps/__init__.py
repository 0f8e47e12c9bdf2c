"""The apps that a command opens: for a person, for a learner in a class, and for watching an agent."""
