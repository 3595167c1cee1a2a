"""Looking after a store: adding boards, merging and verifying."""

LISTED_FAULTS = 20  # any more are only counted
