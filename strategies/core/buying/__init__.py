"""The purchases of the team variant."""
