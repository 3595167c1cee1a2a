"""Verdicts and solutions. The engine is loaded at the first call, not on import."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import cache
from threading import get_ident
from typing import TYPE_CHECKING, TypeVar

from toolkit.base.threads import interruptible_result
from toolkit.base.values import read_choice, read_instance
from toolkit.game.cards import Deck
from toolkit.game.games import Game, check_cells
from toolkit.game.numbering import check_deal
from toolkit.game.position import Position
from toolkit.model.arguments import read_game, read_start
from toolkit.model.results import DEFAULT_LIMITS, MIN_MEMORY, Columns, Effort, Limits, Result

if TYPE_CHECKING:
    from toolkit.engine.drivers.solver import Solver
    from toolkit.engine.drivers.workspace import Workspace
    from toolkit.engine.jit.records import Array

# Raise this with any change that can make a stored, unproved row better: `--redo` goes by it.
ENGINE = 7
# A deal for each building rule, on which every search runs briefly, and so gets compiled.
_QUICKLY_PROVED = {Game.FREECELL: 50013, Game.BAKERS: 11}

Answer = TypeVar("Answer")

_idle_solvers: dict[tuple[Game, Limits, int], "Solver"] = {}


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
    from toolkit.engine.position.layouts import pack_position

    load_engine(effort, game)
    layout = pack_position(position, game.rules)
    outcome = with_solver(game, limits, lambda solver: solver.solve(layout, count, effort))
    return Result(
        game, count, deal, effort=effort, **asdict(outcome), **asdict(limits), engine=ENGINE
    )


def solve_deals(
    deals: Sequence[int],
    game: Game,
    cells: int,
    effort: Effort,
    limits: Limits,
    starts: Sequence[Deck | Position] | None = None,
    *,
    keep_solver: bool = False,
) -> Columns:
    """The rows of `solutions` for these deals. `starts` are their cards, if not Microsoft's.

    A worker keeps its solver for its next batch, as fresh memory costs a proof a tenth of its time.
    """
    load_engine(effort, game)
    layouts = pack_deals(deals, game, cells, starts)
    solver = _take_solver(game, limits)
    found = solver.solve_all(layouts, cells, effort)
    if keep_solver:
        _idle_solvers[game, limits, get_ident()] = solver
    asked = {"game": str(game), "cells": cells, "effort": str(effort), "engine": ENGINE}
    asked |= asdict(limits)
    return {"deal": list(deals)} | found | {name: [asked[name]] * len(deals) for name in asked}


def pack_deals(
    deals: Sequence[int], game: Game, cells: int, starts: Sequence[Deck | Position] | None
) -> "Array":
    """The layouts of numbered deals, or of `starts` in their place, with `quick` loaded.

    A position must be sound, and have the game's columns and so many cells.
    """
    import numpy as np

    from toolkit.engine.position.layouts import Layout, deal_layouts, pack_decks, pack_position

    load_engine(Effort.QUICK)
    rules = game.rules
    check_cells(cells)
    if starts is None:
        return deal_layouts([check_deal(deal) for deal in deals], rules, cells)
    decks = [start for start in starts if not isinstance(start, Position)]
    is_deck = np.array([not isinstance(start, Position) for start in starts], bool)
    layouts = np.empty((len(starts), 1), Layout.dtype)
    layouts[is_deck] = pack_decks(decks, rules, cells)
    for row, start in enumerate(starts):
        if isinstance(start, Position):
            layouts[row] = pack_position(start, rules)
    return layouts


def new_solver(game: Game, limits: Limits) -> "Solver":
    from toolkit.engine.drivers.solver import Solver
    from toolkit.engine.drivers.workspace import Workspace

    _idle_solvers.clear()  # two solvers would exceed the memory limit
    return Solver(game.rules, Workspace(limits))


def sample_workspace(game: Game) -> "Workspace":
    """A small one with a deal set up, on which to run searches so that they are compiled."""
    [layout] = pack_deals([2], game, game.rules.cells, None)
    space = new_solver(game, Limits(max_memory=MIN_MEMORY)).space
    space.start(layout, game.rules.cells)
    return space


def _take_solver(game: Game, limits: Limits) -> "Solver":
    return _idle_solvers.pop((game, limits, get_ident()), None) or new_solver(game, limits)


def with_solver(
    game: Game, limits: Limits, work: Callable[["Solver"], Answer], *, keep_solver: bool = False
) -> Answer:
    """Run `work` in another thread, so that Ctrl-C can interrupt compiled code."""
    solver = _take_solver(game, limits)
    with ThreadPoolExecutor(1) as thread:
        try:
            found = interruptible_result(thread.submit(work, solver))
        except BaseException:
            solver.space.abandon()
            raise
    if keep_solver:
        _idle_solvers[game, limits, get_ident()] = solver
    return found


@cache
def load_engine(
    effort: Effort = Effort.OPTIMAL, game: Game | None = None, *, first_wins: bool = True
) -> None:
    """Load the searches of an effort, and compile them first if this machine never has.

    Any search would do so when it is first called, but Ctrl-C would then have to wait for it.
    With a game, the searches for the other way of building are left out. Without `first_wins`, the
    search that `quick` runs is left out, for another process to compile meanwhile.
    """
    from toolkit.engine.jit.cache import load
    from toolkit.engine.position.layouts import deal_layouts

    def use_every_search() -> None:
        for sample, deal in _QUICKLY_PROVED.items():
            rules = sample.rules
            if game is None or game.rules.builds_in_suit == rules.builds_in_suit:
                [layout] = deal_layouts([deal], rules, rules.cells)
                solver = new_solver(sample, Limits(max_memory=MIN_MEMORY))
                (solver.solve if first_wins else solver.load_shortening)(
                    layout, rules.cells, effort
                )

    load("solver", use_every_search)
