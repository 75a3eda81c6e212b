"""Other rules on the same deals: variants, sweeps, and the search for numbers that fit their bands."""
