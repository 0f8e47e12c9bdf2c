"""The planner: what is open, the ways of meeting it, what they cost, and the best choice among them."""
