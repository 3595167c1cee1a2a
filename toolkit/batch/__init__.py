"""The Parquet store, and running a job over a range of deals."""
