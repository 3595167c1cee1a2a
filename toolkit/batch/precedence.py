"""Which of two rows for one deal is kept. The order in which they arrive makes no difference."""

import polars as pl

from toolkit.batch.blocks import deal_name
from toolkit.batch.schema import Table
from toolkit.errors import DealsError
from toolkit.game.games import Game
from toolkit.results import Effort, Status

EFFORT_RANK = pl.col("effort").cast(pl.Enum([effort.value for effort in Effort])).to_physical()
IS_SOLVED = pl.col("status") == Status.SOLVED.value
IS_UNSOLVABLE = pl.col("status") == Status.UNSOLVABLE.value
IS_UNKNOWN = pl.col("status") == Status.UNKNOWN.value

_ATTEMPT_COLUMNS = ("effort", "states", "max_states", "max_memory")


class ContradictionError(DealsError):
    """Two rows for one deal cannot both be right."""


def best_rows(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """One row for each deal, in order. All of `rows` have the same game and cells."""
    if rows["deal"].n_unique() == rows.height:
        return rows.sort("deal")
    return _best_solutions(rows) if table is Table.SOLUTIONS else _best_grades(rows)


def check_consistent(solutions: pl.DataFrame) -> None:
    """Refuse rows of one game and cell count that contradict each other."""
    claims = solutions.group_by("game", "cells", "deal").agg(
        pl.col("moves").min(), pl.col("lower_bound").max(), lost=IS_UNSOLVABLE.any()
    )
    clashes = claims.filter(
        (pl.col("lost") & pl.col("moves").is_not_null()) | (pl.col("lower_bound") > pl.col("moves"))
    )
    if clashes.is_empty():
        return
    clash = clashes.sort("deal").row(0, named=True)
    name = deal_name(Game(clash["game"]), clash["cells"], clash["deal"])
    claim = "it is unsolvable" if clash["lost"] else f"it needs {clash['lower_bound']} or more"
    raise ContradictionError(
        f"contradictory verdicts on {name}: one row has it solved in {clash['moves']} moves, "
        f"another says {claim}; `deals verify` shows whether the solution holds"
    )


def _best_solutions(rows: pl.DataFrame) -> pl.DataFrame:
    """The shortest solution and the highest bound, with the record of the strongest attempt.

    That record is what stops the next run from trying the same again.
    """
    check_consistent(rows)
    # An attempt without a verdict counts by its limits alone, and only while there is no verdict.
    strength = [
        ~IS_UNKNOWN,
        pl.when(IS_UNKNOWN).then(0).otherwise(EFFORT_RANK).alias("rank"),
        "max_states",
        "max_memory",
        EFFORT_RANK,
        "states",
        "solution",
    ]
    strongest_first = rows.sort(strength, descending=True)
    attempts = strongest_first.unique("deal", keep="first").select("deal", *_ATTEMPT_COLUMNS)
    return (
        strongest_first.with_columns(pl.col("lower_bound", "optimal").max().over("deal"))
        .sort("moves", "player_moves", "solution", nulls_last=True)
        .unique("deal", keep="first")
        .update(attempts, on="deal")
        .with_columns(
            pl.col("optimal") | (pl.col("lower_bound") == pl.col("moves")).fill_null(False)
        )
        .sort("deal")
    )


def _best_grades(rows: pl.DataFrame) -> pl.DataFrame:
    ranked = rows.sort("model", "min_cells", "difficulty", descending=True, nulls_last=True)
    return ranked.unique("deal", keep="first").sort("deal")
