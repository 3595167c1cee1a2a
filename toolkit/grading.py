"""Grades of winnable deals. Numba is loaded at the first call, not on import."""

import math
from collections.abc import Sequence

from toolkit import solving
from toolkit.game.variants import DEFAULT_CELLS, Game
from toolkit.results import Columns, Effort, Grade, Limits, Status, Tier

MODEL = 1

load_engine = solving.load_engine


def tier_limits(game: Game, cells: int) -> tuple[float, float]:
    return (30.0, 45.0) if game == Game.FREECELL else (50.0, 65.0)


def grade_deals(deals: Sequence[int], game: Game, cells: int) -> Columns:
    result = solving.solve_deals(deals, game, cells, Effort.QUICK, Limits())
    difficulty = [round(min(6 * math.log2(1 + states), 100), 2) for states in result["states"]]
    low, high = tier_limits(game, cells)
    return {
        "game": result["game"],
        "cells": result["cells"],
        "deal": list(deals),
        "min_cells": [None] * len(deals),
        "win_rate": [1 - value / 100 for value in difficulty],
        "difficulty": difficulty,
        "tier": [list(Tier)[(value >= low) + (value >= high)].value for value in difficulty],
        "model": [MODEL] * len(deals),
    }


def grade(deal: int, game: Game = Game.FREECELL, *, cells: int = DEFAULT_CELLS) -> Grade | None:
    if solving.solve(deal, game, cells=cells, effort=Effort.QUICK).status != Status.SOLVED:
        return None
    row = {name: values[0] for name, values in grade_deals([deal], game, cells).items()}
    return Grade(**row | {"game": Game(game), "tier": Tier(row["tier"])})


def explain(grade: Grade) -> str:
    return f"Deal {grade.deal} is {grade.tier}: difficulty {grade.difficulty}."
