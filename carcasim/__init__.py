"""A balance laboratory for Carcassonne designers."""
