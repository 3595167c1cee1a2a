"""Solve, grade and compare FreeCell and Baker's Game deals."""
