"""The names of the figures, apart from their code so that `--help` need not load matplotlib."""

from enum import StrEnum


class FigureName(StrEnum):
    WINNABLE = "winnable"
    LENGTHS = "lengths"
    MOVES = "moves"
    DIFFICULTY = "difficulty"
    PAIRED = "paired"
    TIERS = "tiers"
    LAYOUT = "layout"
    RULES = "rules"
    CELLS = "cells"
    FAMILY = "family"

    @property
    def uses_grades(self) -> bool:
        return self not in (self.WINNABLE, self.LENGTHS, self.MOVES, self.FAMILY)
