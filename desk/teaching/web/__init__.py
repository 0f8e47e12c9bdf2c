"""The app in a browser, for one person or for a class."""
