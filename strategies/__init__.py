"""Who decides, and the loop that plays a batch. Private: programs use `carcasim`."""
