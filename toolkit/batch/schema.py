"""The tables of a store and their columns."""

from enum import StrEnum

import polars as pl

FORMAT_VERSION = 1
KEY = ("game", "cells", "deal")

_KEY_COLUMNS = {"game": pl.String(), "cells": pl.Int32(), "deal": pl.Int64()}
SOLUTIONS_SCHEMA = pl.Schema(
    {
        **_KEY_COLUMNS,
        "status": pl.String(),
        "solution": pl.String(),
        "moves": pl.Int32(),
        "player_moves": pl.Int32(),
        "lower_bound": pl.Int32(),
        "optimal": pl.Boolean(),
        "effort": pl.String(),
        "states": pl.Int64(),
        "max_states": pl.Int64(),
        "max_memory": pl.Int32(),
    }
)
GRADES_SCHEMA = pl.Schema(
    {
        **_KEY_COLUMNS,
        "min_cells": pl.Int32(),
        "win_rate": pl.Float64(),
        "difficulty": pl.Float64(),
        "tier": pl.String(),
        "model": pl.Int32(),
    }
)


class Table(StrEnum):
    SOLUTIONS = "solutions"
    GRADES = "grades"

    @property
    def schema(self) -> pl.Schema:
        return SOLUTIONS_SCHEMA if self is Table.SOLUTIONS else GRADES_SCHEMA
