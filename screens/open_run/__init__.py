"""The run on screen: its packet and book, the draft batch and the saving of it, and rows of text about them."""
