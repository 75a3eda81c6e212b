"""Which placements get a trial, and in which order."""
