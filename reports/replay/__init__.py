"""The replay page: what happened in each step of a game, in words and pictures."""
