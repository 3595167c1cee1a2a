"""Measures a winnable deal with simulated players, and weighs the measures into a difficulty.

The main one is the skill level that wins half the time, which an up-and-down staircase finds
(Dixon and Mood, 1948). The solver gives only the fewest cells that win. See `docs/difficulty.md`.
"""

import math
from statistics import fmean
from typing import TYPE_CHECKING, Literal, NamedTuple

from toolkit.api.grading.skill_levels import (
    APPROACH,
    CASUAL,
    CASUAL_GAMES,
    FRUGAL,
    FRUGAL_GAMES,
    SKILL_LEVELS,
    STRIDES,
    Player,
)
from toolkit.game.games import Rules
from toolkit.model.results import Limits, Status

if TYPE_CHECKING:
    from toolkit.engine.drivers.simulator import Simulator, Staircase
    from toolkit.engine.drivers.solver import Solver
    from toolkit.engine.jit.records import Array, Boxed
    from toolkit.engine.position.layouts import Layout

# For each proof that some number of cells is too few.
LIMITS = Limits(max_states=3_000_000, max_memory=600)

_GAMES_PER_SEED = CASUAL_GAMES + len(STRIDES) + FRUGAL_GAMES
_AMPLE_SPARE_CELLS = 3
_ORDERLY_ESTIMATE = 10
_QUICK_TRIES = 12
_ENOUGH_GAMES = 4
# Converts the standard deviation of a staircase's levels into a standard error, which covers the
# effort term too. It is fitted to the differences between seeds.
_ERROR_PER_SPREAD = 1.15


class Terms(NamedTuple):
    """Each rises with difficulty, from 0."""

    level: float  # at which the deal is won half the time
    effort: float  # log2 of the tries that the staircase's wins took, over `_QUICK_TRIES`
    cell_shortage: float  # how many fewer cells are spare than `_AMPLE_SPARE_CELLS`
    casual_losses: float  # a share of the games
    frugal_losses: float  # a share of the games with one cell fewer
    disorder: float  # the estimated steps to a win, beyond `_ORDERLY_ESTIMATE`


# In skill levels. `scripts/fit_difficulty.py` shows what each term adds.
WEIGHTS = Terms(1, 4, 7, 4, 5, 0.6)
# Chosen so that the scale has space for the hardest deals of every game with its own cells.
POINTS_PER_LEVEL = 0.9


class Signals(NamedTuple):
    min_cells: int | None
    terms: Terms
    level_error: float
    last_level: int  # where the staircase ended
    off_scale: Literal["above", "below"] | None  # if the level is beyond either end

    @property
    def win_rate(self) -> float:
        return 1 - self.terms.casual_losses

    @property
    def rating(self) -> float:
        return sum(weight * term for weight, term in zip(WEIGHTS, self.terms, strict=True))

    @property
    def difficulty(self) -> float:
        return round(min(POINTS_PER_LEVEL * self.rating, 100), 2)

    @property
    def difficulty_error(self) -> float:
        error = math.hypot(
            self.level_error,
            WEIGHTS.casual_losses * _error_of_share(self.terms.casual_losses, CASUAL_GAMES),
            WEIGHTS.frugal_losses * _error_of_share(self.terms.frugal_losses, FRUGAL_GAMES),
        )
        return round(POINTS_PER_LEVEL * error, 2)


class _Need(NamedTuple):
    occupied: int  # the cells that hold a card at the start
    enough: int  # the fewest that were found to win
    is_proved: bool  # that one fewer loses


def measure_all(
    solver: "Solver", rules: Rules, layouts: "Array", cells: int, seed: int = 0
) -> list[Signals]:
    """For rows of boxed layouts. Grades use the seed 0. Other seeds are for measuring the error."""
    from toolkit.engine.drivers.simulator import Simulator
    from toolkit.engine.position.layouts import with_cells_closed_up

    simulator = Simulator(rules)
    layouts, occupied = with_cells_closed_up(layouts)
    needs = _fewest_cells(solver, rules, layouts, occupied, cells)
    return [
        _measure(simulator, rules, layout, cells, need, seed)
        for layout, need in zip(layouts, needs, strict=True)
        if not solver.space.is_abandoned
    ]


def _measure(
    simulator: "Simulator",
    rules: Rules,
    layout: "Boxed[Layout]",
    cells: int,
    need: _Need,
    seed: int,
) -> Signals:
    occupied, enough, is_proved = need
    cell_shortage = max(_AMPLE_SPARE_CELLS - (cells - enough), 0)

    # With no more than the game's own cells: the evaluator was seldom trained on more.
    usual_cells, first_game = max(min(cells, rules.cells), occupied), seed * _GAMES_PER_SEED
    estimate = simulator.deal(layout, usual_cells, first_game)
    if cells != usual_cells:
        simulator.deal(layout, cells, first_game)
    casual = _losses(simulator, CASUAL, CASUAL_GAMES)
    likely_level = round(5 + 8 * casual + 2 * cell_shortage)
    staircase = simulator.climb(SKILL_LEVELS, likely_level, STRIDES)
    levels = staircase.rungs[len(APPROACH) :]
    wins = [tries for tries in staircase.tries if tries is not None] or [SKILL_LEVELS[-1].patience]
    effort = fmean([math.log2(max(tries / _QUICK_TRIES, 1)) for tries in wins])
    frugal = 1.0
    if enough < cells:
        simulator.deal(layout, cells - 1, (seed + 1) * _GAMES_PER_SEED - FRUGAL_GAMES)
        frugal = _losses(simulator, FRUGAL, FRUGAL_GAMES)
    terms = Terms(
        fmean(levels), effort, cell_shortage, casual, frugal, max(estimate - _ORDERLY_ESTIMATE, 0)
    )
    spread = math.sqrt(fmean([(level - terms.level) ** 2 for level in levels]))
    error = _ERROR_PER_SPREAD * spread
    return Signals(enough if is_proved else None, terms, error, levels[-1], _off_scale(staircase))


def _fewest_cells(
    solver: "Solver", rules: Rules, layouts: "Array", occupied: "Array", cells: int
) -> list[_Need]:
    """Each layout wins with `cells`. Starting from the likeliest answer only saves searches."""
    import numpy as np

    likeliest = (3 if rules.builds_in_suit else 2) + Rules().columns - rules.columns
    too_few, enough = occupied - 1, np.full_like(occupied, cells)
    is_proved = np.ones(len(layouts), bool)
    while (is_open := enough - too_few > 1).any():
        to_try = np.clip(likeliest, too_few + 1, enough - 1)
        count = int(to_try[is_open][0])
        rows = np.flatnonzero(is_open & (to_try == count))
        for row, status in zip(rows, solver.verdicts(layouts[rows], count), strict=True):
            if status == Status.SOLVED:
                enough[row] = count
            else:
                too_few[row], is_proved[row] = count, status == Status.UNSOLVABLE
    return list(map(_Need, occupied.tolist(), enough.tolist(), is_proved.tolist()))


def _off_scale(staircase: "Staircase") -> Literal["above", "below"] | None:
    games = list(zip(staircase.rungs, staircase.tries, strict=False))
    top, bottom = (
        [n is not None for level, n in games if level == end] for end in (len(SKILL_LEVELS) - 1, 0)
    )
    if len(top) >= _ENOUGH_GAMES and fmean(top) < 0.5:
        return "above"
    return "below" if len(bottom) >= _ENOUGH_GAMES and fmean(bottom) > 0.5 else None


def _losses(simulator: "Simulator", player: Player, games: int) -> float:
    return simulator.climb((player,), 0, [0] * games).tries.count(None) / games


def _error_of_share(share: float, games: int) -> float:
    return math.sqrt(share * (1 - share) / (games - 1))
