"""The rules of the game and nothing else. Private: programs use `carcasim`."""
