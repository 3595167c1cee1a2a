"""The rule book in plain Python: cards, deals, positions, moves, notation and board files."""
