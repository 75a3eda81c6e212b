"""Games that people played, held against the simulated ones."""
