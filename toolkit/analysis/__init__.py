"""Statistics, tiers, exports, plots and the report."""
