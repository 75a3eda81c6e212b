"""Playing many games, and writing them as rows."""
