"""What a run is: its experiment, the arms that it plays and its manifest."""
