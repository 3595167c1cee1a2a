"""The names of the figures, apart from their code so that `--help` need not load matplotlib."""

from enum import StrEnum


class FigureName(StrEnum):
    WINNABLE = "winnable"
    CELLS = "cells"
    MOVES = "moves"
    DIFFICULTY = "difficulty"
    TIERS = "tiers"
    PAIRED = "paired"

    @property
    def uses_grades(self) -> bool:
        return self not in (FigureName.WINNABLE, FigureName.MOVES)
