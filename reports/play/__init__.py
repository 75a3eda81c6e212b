"""The play page: what the people at a table see, and what they are offered."""
