"""Verdicts and solutions. Numba is loaded at the first call, not on import."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from toolkit.game.numbering import check_deal
from toolkit.game.position import Position
from toolkit.game.variants import DEFAULT_CELLS, Game, check_cells
from toolkit.results import DEFAULT_LIMITS, MIN_MEMORY, Columns, Effort, Limits, Result, columns_of

if TYPE_CHECKING:
    from toolkit.engine.solver import Solver

Answer = TypeVar("Answer")


def solve(
    start: int | Position,
    game: Game = Game.FREECELL,
    *,
    cells: int = DEFAULT_CELLS,
    effort: Effort = Effort.SHORT,
    limits: Limits = DEFAULT_LIMITS,
) -> Result:
    """Solve a numbered deal with that many cells, or a position with the cells that it has."""
    from toolkit.engine.layouts import deal_layouts, pack_position

    game, effort = Game(game), Effort(effort)
    load_engine()
    if isinstance(start, Position):
        deal, cells, layout = None, check_cells(len(start.cells)), pack_position(start)
    else:
        deal, cells, layout = start, check_cells(cells), deal_layouts([check_deal(start)])[0]
    outcome = with_solver(game, limits, lambda solver: solver.solve(layout, cells, effort))
    return Result(game, cells, deal, effort=effort, **asdict(outcome), **asdict(limits))


def solve_deals(
    deals: Sequence[int], game: Game, cells: int, effort: Effort, limits: Limits
) -> Columns:
    """The rows of `solutions` for these deals."""
    from toolkit.engine.layouts import deal_layouts
    from toolkit.engine.solver import Outcome, Solver

    load_engine()
    check_cells(cells)
    solver = Solver(game, limits)
    layouts = deal_layouts([check_deal(deal) for deal in deals])
    found = columns_of(Outcome, [solver.solve(layout, cells, effort) for layout in layouts])
    asked = {"game": str(game), "cells": cells, "effort": str(effort), **asdict(limits)}
    return {"deal": list(deals)} | found | {name: [asked[name]] * len(deals) for name in asked}


def with_solver(game: Game, limits: Limits, work: Callable[["Solver"], Answer]) -> Answer:
    """Do the work in another thread, since compiled code would not hear Ctrl-C in this one."""
    from toolkit.engine.solver import Solver

    solver = Solver(game, limits)
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(work, solver).result()
        finally:
            solver.abandon()


@cache
def load_engine() -> None:
    """Load the compiled searches, and compile them first if this machine never has."""
    from toolkit.engine.jit import load
    from toolkit.engine.layouts import deal_layouts
    from toolkit.engine.solver import Solver

    def use_every_search() -> None:
        solver = Solver(Game.BAKERS, Limits(max_memory=MIN_MEMORY))
        solver.solve(deal_layouts([1])[0], DEFAULT_CELLS, Effort.OPTIMAL)

    load("solver", use_every_search)
