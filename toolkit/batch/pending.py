"""Which deals of a block still need work."""

from collections.abc import Sequence

import polars as pl

from toolkit import grading
from toolkit.batch.blocks import Block
from toolkit.batch.precedence import EFFORT_RANK, IS_SOLVED, IS_UNKNOWN, IS_UNSOLVABLE
from toolkit.batch.schema import Table
from toolkit.batch.store import Store
from toolkit.results import Effort, Limits

ATTEMPT_COLUMNS = ("deal", "status", "optimal", "effort", "states", "max_states", "max_memory")

IS_PROVED = IS_UNSOLVABLE | pl.col("optimal")
SPENT_STATES = pl.col("states") >= pl.col("max_states")
# A limit stopped the search short of what its effort promises.
REACHED_LIMIT = ~IS_PROVED & (
    IS_UNKNOWN
    | (pl.col("effort") == Effort.OPTIMAL.value)
    | ((pl.col("effort") == Effort.SHORT.value) & SPENT_STATES)
)


def could_improve(effort: Effort, limits: Limits) -> pl.Expr:
    """The rows that a search with this effort and these limits might make better.

    Its record must also outrank the stored one (see `precedence`), or every run would repeat it.
    """
    rank = list(Effort).index(effort)
    states, memory = pl.col("max_states"), pl.col("max_memory")
    more_room = (states < limits.max_states) | (
        (states == limits.max_states) & (memory < limits.max_memory)
    )
    # The search for a verdict is the same at every effort.
    return (
        pl.when(IS_UNKNOWN)
        .then(more_room)
        .otherwise(
            ~IS_PROVED
            & ((rank > EFFORT_RANK) | ((rank == EFFORT_RANK) & more_room & REACHED_LIMIT))
        )
    )


def to_solve(
    store: Store, block: Block, deals: range, effort: Effort, limits: Limits
) -> Sequence[int]:
    wanted = block.overlap(deals)
    rows = store.read(Table.SOLUTIONS, block, ATTEMPT_COLUMNS, deals)
    if rows.is_empty():
        return wanted
    settled = rows.filter(~could_improve(effort, limits))
    return _without(pl.int_range(wanted.start, wanted.stop, eager=True), settled["deal"])


def to_grade(store: Store, block: Block, deals: range | None) -> Sequence[int]:
    """The solved deals that lack a grade, or have one from an older method."""
    solved = store.read(Table.SOLUTIONS, block, ["deal", "status"], deals).filter(IS_SOLVED)
    grades = store.read(Table.GRADES, block, ["deal", "model"], deals)
    return _without(solved["deal"], grades.filter(pl.col("model") >= grading.MODEL)["deal"])


def _without(deals: pl.Series, unwanted: pl.Series) -> list[int]:
    return deals.filter(~deals.is_in(unwanted.implode())).to_list()
