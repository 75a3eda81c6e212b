"""What a move gains, from the few terms that it changes. The map is never touched."""
