"""Verdicts and solutions. Numba is loaded at the first call, not on import."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from toolkit.errors import DealsError, InputError
from toolkit.game.numbering import check_deal
from toolkit.game.position import Position
from toolkit.game.variants import DEFAULT_CELLS, Game, check_cells
from toolkit.results import MIN_MEMORY, Columns, Effort, Limits, Result, Status

if TYPE_CHECKING:
    from toolkit.engine.jit import Array

_DEFAULT_LIMITS = Limits()
# What Python, Numba and the engine's fixed tables may take of a process's memory.
_RESERVED_MEGABYTES = 250


def solve(
    start: int | Position,
    game: Game = Game.FREECELL,
    *,
    cells: int = DEFAULT_CELLS,
    effort: Effort = Effort.SHORT,
    limits: Limits = _DEFAULT_LIMITS,
) -> Result:
    """Solve a numbered deal with that many cells, or a position with the cells that it has."""
    game, effort = Game(game), Effort(effort)
    if isinstance(start, Position):
        from toolkit.engine.layouts import pack_position

        layouts, cells = pack_position(start), len(start.cells)
        load_engine()
        columns = {"deal": [None]} | _solve_layouts(layouts, game, cells, effort, limits)
    else:
        columns = solve_deals([start], game, cells, effort, limits)
    row = {name: values[0] for name, values in columns.items()}
    return Result(**row | {"game": game, "status": Status(row["status"]), "effort": effort})


def solve_deals(
    deals: Sequence[int], game: Game, cells: int, effort: Effort, limits: Limits
) -> Columns:
    """The rows of `solutions` for these deals."""
    from toolkit.engine.layouts import deal_layouts

    load_engine()
    layouts = deal_layouts([check_deal(deal) for deal in deals])
    return {"deal": list(deals)} | _solve_layouts(layouts, game, cells, effort, limits)


@cache
def load_engine() -> None:
    """Load the compiled searches, and compile them first if this machine never has."""
    from toolkit.engine.jit import load
    from toolkit.engine.layouts import deal_layouts

    least = Limits(max_states=1, max_memory=MIN_MEMORY)
    load("solver", lambda: _solve_layouts(deal_layouts([]), Game.FREECELL, 0, Effort.QUICK, least))


def _solve_layouts(
    layouts: "Array", game: Game, cells: int, effort: Effort, limits: Limits
) -> Columns:
    from toolkit.engine import outcomes, solver
    from toolkit.engine.tree import capacity_of

    if limits.max_states < 1 or limits.max_memory < MIN_MEMORY:
        raise InputError(f"the limits must allow at least 1 state and {MIN_MEMORY} MB")
    capacity = capacity_of((limits.max_memory - _RESERVED_MEGABYTES) * 10**6)
    by_suit, level = game == Game.BAKERS, list(Effort).index(effort)
    try:
        searches = solver.new_solver(by_suit, check_cells(cells), capacity, limits.max_states)
    except MemoryError:
        raise DealsError(f"cannot reserve {limits.max_memory} MB: lower --max-memory") from None
    found = outcomes.collect(layouts, lambda batch: solver.solve_layouts(searches, batch, level))
    asked = {
        "game": str(game),
        "cells": cells,
        "effort": str(effort),
        "max_states": limits.max_states,
        "max_memory": limits.max_memory,
    }
    return found | {name: [value] * len(layouts) for name, value in asked.items()}
