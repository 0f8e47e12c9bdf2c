"""The fields and checks that went with rules 1."""

# The switches on the conventions document that rules 2 turned on. Today's finance is what they all gave.
FINANCE_SWITCHES = frozenset(("caps_price", "posts_marks", "full_exposure", "signed_interest"))
RETIRED_FIELDS = FINANCE_SWITCHES | {"price_tolerance"}
# The planner now judges the cost of a day's repos, with every other cost.
RETIRED_CHECK = "allocation"
