"""The compiled players, and the loop that plays a batch."""
