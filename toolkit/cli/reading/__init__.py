"""Commands that turn a store into lists, tables and figures."""
