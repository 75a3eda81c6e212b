"""What the studies of the team variant share."""
