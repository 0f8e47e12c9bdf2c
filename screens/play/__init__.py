"""The desk itself: its panes, and what a person can do from them."""
