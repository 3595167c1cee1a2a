"""Tables in CSV, JSON, JSON Lines, Parquet and Excel."""
