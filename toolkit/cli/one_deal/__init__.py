"""Commands on one deal or position, which need no store."""
