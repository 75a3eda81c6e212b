"""Charts, board pictures and pages. It computes no statistics. Private: programs use `carcasim`."""
