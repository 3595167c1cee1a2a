"""The rule book in plain Python: cards, the games, deal numbers, positions and moves."""
