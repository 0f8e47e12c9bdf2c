"""The home screen: what there is to play, and how it has gone so far."""
