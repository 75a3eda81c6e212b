"""The best moves of a decision, purchases aside."""
