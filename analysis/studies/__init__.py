"""One package per study: which games to play, and how to turn their rows into estimates."""
