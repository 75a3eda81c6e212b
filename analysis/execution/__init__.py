"""Playing what a run lacks, on this machine's cores or on a cluster."""
