"""Lower bounds on the moves of a win."""
