"""Running batches of work, on the processes of this machine or on a cluster."""
