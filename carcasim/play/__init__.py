"""`carcasim play`: people and strategies at one table, in the browser."""
