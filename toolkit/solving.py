"""Verdicts and solutions. Numba is loaded at the first call, not on import."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from toolkit.arguments import read_choice, read_game, read_instance, read_start
from toolkit.game.cards import Deck
from toolkit.game.games import DEFAULT_CELLS, Game, check_cells
from toolkit.game.numbering import check_deal
from toolkit.game.position import Position, deal_out
from toolkit.results import DEFAULT_LIMITS, MIN_MEMORY, Columns, Effort, Limits, Result, columns_of

if TYPE_CHECKING:
    from toolkit.engine.jit import Boxed
    from toolkit.engine.solver import Solver

# Raise this with any change that can make a stored, unproved row better: `--redo` goes by it.
ENGINE = 2

Answer = TypeVar("Answer")


def solve(
    start: int | Position,
    game: Game = Game.FREECELL,
    *,
    cells: int | None = None,
    effort: Effort = Effort.SHORT,
    limits: Limits = DEFAULT_LIMITS,
) -> Result:
    """Solve a numbered deal with that many cells, or a position with the cells that it has."""
    game, effort = read_game(game), read_choice(effort, Effort, "effort")
    limits = read_instance(limits, Limits, "limits")
    deal, position = read_start(start, game, cells)
    count = len(position.cells)
    from toolkit.engine.layouts import pack_position

    load_engine()
    layout = pack_position(position)
    outcome = with_solver(game, limits, lambda solver: solver.solve(layout, count, effort))
    return Result(game, count, deal, effort=effort, **asdict(outcome), **asdict(limits))


def solve_deals(
    deals: Sequence[int],
    game: Game,
    cells: int,
    effort: Effort,
    limits: Limits,
    starts: Sequence[Deck | Position] | None = None,
) -> Columns:
    """The rows of `solutions` for these deals. `starts` are their cards, if not Microsoft's."""
    from toolkit.engine.solver import Outcome, Solver

    layouts = pack_deals(deals, game, cells, starts)
    solver = Solver(game, limits)
    found = columns_of(Outcome, [solver.solve(layout, cells, effort) for layout in layouts])
    asked = {"game": str(game), "cells": cells, "effort": str(effort), **asdict(limits)}
    return {"deal": list(deals)} | found | {name: [asked[name]] * len(deals) for name in asked}


def pack_deals(
    deals: Sequence[int], game: Game, cells: int, starts: Sequence[Deck | Position] | None
) -> list["Boxed"]:
    """The layouts of numbered deals, or of `starts` in their place, with the engine loaded.

    A position must be sound, and have the game's columns and so many cells.
    """
    from toolkit.engine.layouts import deal_layouts, pack_position

    load_engine()
    check_cells(cells)
    if starts is None:
        return deal_layouts([check_deal(deal) for deal in deals])
    return [
        pack_position(start if isinstance(start, Position) else deal_out(start, game.rules, cells))
        for start in starts
    ]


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
