"""The compiled rules. `steps` is the one step machine that batches, `Game`, `verify` and search all drive."""
