"""Looking after a store: adding boards, merging and verifying."""
