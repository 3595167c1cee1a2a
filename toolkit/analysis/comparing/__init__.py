"""Games, rules and layouts set against each other, always on the same deals."""
