"""The compiled players, a folder for each stage of a decision. Each uses only those before it:

table, value, trial, ordering, choosing, buying, players, batch.
"""
