"""What is measured on a winnable deal, and how that becomes a difficulty."""

import math
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from toolkit.results import Effort, Limits, Status

if TYPE_CHECKING:
    from toolkit.engine.jit import Boxed
    from toolkit.engine.solver import Solver

# For each proof that some number of cells is too few.
LIMITS = Limits(max_states=3_000_000, max_memory=600)


class Player(NamedTuple):
    """A simulated player. Noise is in sixteenths of a step, and patience in positions."""

    games: int
    noise: int
    lookahead: int  # 0 for a player who may undo any move
    patience: int
    cells_spared: int = 0


CASUAL = Player(games=40, noise=48, lookahead=1, patience=200)
FRUGAL = Player(games=20, noise=32, lookahead=4, patience=200, cells_spared=1)
PERSISTENT = Player(games=10, noise=128, lookahead=0, patience=400)


class Terms(NamedTuple):
    """Each rises with difficulty."""

    cells_needed: float  # less those on offer
    casual_losses: float  # these two are log odds
    frugal_losses: float
    persistent_effort: float  # the mean of log2 of the positions tried


# From `scripts/fit_difficulty.py`.
WEIGHTS = Terms(1.41, 0.47, 0.41, 0.45)
# These put the usual deals of both games well inside 0 to 100. They change no deal's rank.
CENTRE, SPREAD = 2.5, 3.0


class Signals(NamedTuple):
    min_cells: int | None
    win_rate: float
    terms: Terms

    @property
    def difficulty(self) -> float:
        total = sum(weight * term for weight, term in zip(WEIGHTS, self.terms, strict=True))
        return round(100 / (1 + math.exp((CENTRE - total) / SPREAD)), 2)


def measure(solver: "Solver", layout: "Boxed", cells: int, seed: int = 0) -> Signals:
    """Grades use the seed 0. Others only serve to show how little it matters."""
    enough, proved = _fewest_cells(solver, layout, cells)
    casual, frugal, persistent = (
        _games(solver, layout, cells, player, seed) for player in (CASUAL, FRUGAL, PERSISTENT)
    )
    # A lost game is also charged what the solver needs, so that very hard deals still differ.
    all_won = all(won for won, _ in persistent)
    surcharge = 0 if all_won else solver.solve(layout, cells, Effort.QUICK).states
    effort = fmean(
        math.log2(1 + n if won else PERSISTENT.patience + surcharge) for won, n in persistent
    )
    terms = Terms(enough - cells, _log_odds_of_loss(casual), _log_odds_of_loss(frugal), effort)
    return Signals(enough if proved else None, fmean(won for won, _ in casual), terms)


def _fewest_cells(solver: "Solver", layout: "Boxed", cells: int) -> tuple[int, bool]:
    """The fewest cells found to win, and whether one fewer was proved to lose."""
    from toolkit.engine.position.layouts import with_cells_closed_up

    layout, least = with_cells_closed_up(layout)
    for fewer in reversed(range(least, cells)):  # downwards, so that only one loss needs a proof
        status = solver.solve(layout, fewer, Effort.QUICK).status
        if status != Status.SOLVED:
            return fewer + 1, status == Status.UNSOLVABLE
    return least, True


def _games(
    solver: "Solver", layout: "Boxed", cells: int, player: Player, seed: int
) -> list[tuple[bool, int]]:
    seeds = range(seed * player.games, (seed + 1) * player.games)
    cells = max(cells - player.cells_spared, 0)
    return solver.play(layout, cells, player.noise, player.lookahead, player.patience, seeds)


def _log_odds_of_loss(games: list[tuple[bool, int]]) -> float:
    wins = sum(won for won, _ in games)
    return math.log((len(games) - wins + 1) / (wins + 1))
