"""A class: who is in it, and how far each learner has got."""
