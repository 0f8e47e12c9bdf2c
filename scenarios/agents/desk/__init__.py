"""The reference policy for the funding desk. Each concern is a class, so that one habit can be swapped."""
