"""Checking a player by forked games, and correcting its likings where it misplays an option."""
