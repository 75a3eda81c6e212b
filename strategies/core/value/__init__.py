"""What a position is worth to the decider. `position` has the sum, and each other file a term of it."""
