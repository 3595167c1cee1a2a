"""What a store holds for a range, as told at the end of a run. Reads a block at a time."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import product

import polars as pl

from toolkit.batch.pending import ATTEMPT_COLUMNS, REACHED_LIMIT, SPENT_STATES
from toolkit.batch.precedence import IS_SOLVED, IS_UNKNOWN, IS_UNSOLVABLE
from toolkit.batch.schema import Table
from toolkit.batch.store import Store
from toolkit.game.games import Game
from toolkit.results import DEFAULT_MAX_STATES, Effort, Limits

LISTED_DEALS = 10
_STATES_STEP, _MEMORY_STEP = 4, 2


@dataclass(slots=True)
class Summary:
    """Sums over one game and cell count, and its first few unsolvable and unknown deals."""

    game: Game
    cells: int
    sums: Counter[str] = field(default_factory=Counter)
    unsolvable: list[int] = field(default_factory=list)
    unknown: list[int] = field(default_factory=list)
    retries: set[tuple[Effort, Limits]] = field(default_factory=set)
    """The efforts at which deals reached a limit, with that limit raised."""


def summarize_solutions(
    store: Store, deals: range, games: Collection[Game], cells: Collection[int]
) -> list[Summary]:
    summaries = {variant: Summary(*variant) for variant in product(games, cells)}
    for block in store.blocks(Table.SOLUTIONS, games, cells, deals):
        summary = summaries[block.game, block.cells]
        rows = store.read(Table.SOLUTIONS, block, [*ATTEMPT_COLUMNS, "moves"], deals)
        sums = rows.select(
            deals=pl.len(),
            solved=IS_SOLVED.sum(),
            unsolvable=IS_UNSOLVABLE.sum(),
            unknown=IS_UNKNOWN.sum(),
            moves=pl.col("moves").sum(),
            optimal=pl.col("optimal").sum(),
            at_limit=REACHED_LIMIT.sum(),
        )
        summary.sums.update(sums.row(0, named=True))
        for listed, which in (summary.unsolvable, IS_UNSOLVABLE), (summary.unknown, IS_UNKNOWN):
            listed.extend(rows.filter(which)["deal"].head(LISTED_DEALS - len(listed)))
        if sums["at_limit"].item():
            summary.retries.update(_retries(rows.filter(REACHED_LIMIT)))
    return list(summaries.values())


def _retries(stopped: pl.DataFrame) -> Iterator[tuple[Effort, Limits]]:
    attempts = stopped.select("effort", "max_states", "max_memory", SPENT_STATES).unique()
    for effort, states, memory, has_spent_states in attempts.iter_rows():
        if has_spent_states:
            yield Effort(effort), Limits(max(states * _STATES_STEP, DEFAULT_MAX_STATES), memory)
        else:
            yield Effort(effort), Limits(states, memory * _MEMORY_STEP)


def summarize_grades(
    store: Store, deals: range, games: Collection[Game], cells: Collection[int]
) -> list[Summary]:
    summaries = {variant: Summary(*variant) for variant in product(games, cells)}
    for block in store.blocks(Table.GRADES, games, cells, deals):
        sums = summaries[block.game, block.cells].sums
        rows = store.read(Table.GRADES, block, ["deal", "tier", "difficulty"], deals)
        sums.update(rows["tier"].to_list())
        sums.update(graded=rows.height, millidifficulty=round(1000 * rows["difficulty"].sum()))
    return list(summaries.values())
