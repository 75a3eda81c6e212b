"""What a run keeps on disk: its games, its conclusions and its exports."""
