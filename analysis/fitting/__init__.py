"""Fitting a strategy's weights by self-play."""
