"""Experiments, their stored games and their statistics. Private: programs use `carcasim`."""
