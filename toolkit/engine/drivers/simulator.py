"""Runs simulated players' games on a layout."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from toolkit.engine.eval.network import SCORE_UNIT, kind_of, new_network
from toolkit.engine.jit.records import Array, Boxed
from toolkit.engine.players.staircase import LOST, Games, Player, begin_games, climb
from toolkit.engine.position.board import set_up
from toolkit.engine.position.layouts import Layout
from toolkit.game.games import Rules

# Frozen copies of the guide networks. They are never fitted again, because grades depend on them.
FROZEN_WEIGHTS = Path(__file__).parents[1] / "players" / "weights"

Ladder: TypeAlias = tuple[tuple[int, int, int], ...]


class Staircase(NamedTuple):
    rungs: list[int]  # of each game, and then the one that would be next
    tries: list[int | None]  # the expansions of each game; None if it was lost


class Simulator:
    """Holds the memory for games on one layout after another. Use one for each thread."""

    def __init__(self, rules: Rules) -> None:
        self._games, self._next_game = Games.zeros(), 0
        self._games["evaluator"] = new_network(np.load(FROZEN_WEIGHTS / f"{kind_of(rules)}.npy"))

    def deal(self, layout: Boxed[Layout], cells: int, first_game: int) -> float:
        """Start on a layout, and return the evaluator's estimate of its moves to a win. Games are
        numbered from `first_game`, and a game's number is its seed."""
        self._next_game = first_game
        set_up(self._games["problem"], layout, cells)
        return begin_games(self._games) / SCORE_UNIT

    def climb(self, ladder: Ladder, first: int, strides: Sequence[int]) -> Staircase:
        """Play an up-down staircase of games, from the skill level `first`.

        `ladder` has the fields of a `Player` for each level, or *rung*. There is a game for each
        stride, which is how many rungs to go up after a loss, or down after a win.
        """
        rungs, tries = np.empty(len(strides) + 1, np.int64), np.empty(len(strides), np.int64)
        rungs[0], players = first, _players(ladder)
        climb(self._games, players, np.array(strides, np.int64), rungs, tries, self._next_game)
        self._next_game += len(strides)
        return Staircase(rungs.tolist(), [None if n == LOST else n for n in tries.tolist()])


@cache
def _players(ladder: Ladder) -> Array:
    return np.array(list(ladder), Player.dtype)
