"""From any win to a short one, or to the shortest: which searches run, and in what order."""

import math
from collections.abc import Callable
from typing import NamedTuple

from toolkit.engine.bounds.digs import new_digs, starting_bound
from toolkit.engine.jit import aligned_zeros
from toolkit.engine.scores.network import new_network, stored_weights
from toolkit.engine.searches.beam import Beam, find_short_win
from toolkit.engine.searches.fewest_moves import find_cheapest_win
from toolkit.engine.searches.offers import BENCH
from toolkit.engine.workspace import Workspace
from toolkit.game.games import Rules

# Each beam runs if the best win so far is at least so many moves above the lower bound.
# These tables go by whether columns build in suit.
SHORT_BEAMS = {
    False: (
        (1, Beam(8, 2, hasty=True)),
        (5, Beam(44, 6, hasty=True)),
        (17, Beam(128, 3, hasty=True)),
        (25, Beam(1024, 32, hasty=False)),
        (35, Beam(8192, 256, hasty=False)),
    ),
    True: (
        (1, Beam(8, 1, hasty=False)),
        (7, Beam(40, 3, hasty=False)),
        (30, Beam(192, 8, hasty=False)),
    ),
}
# Each move too many in the win to beat can triple the work of a proof.
PROOF_BEAMS = {
    False: (
        (9, Beam(512, 16, hasty=True)),
        (12, Beam(4096, 64, hasty=False)),
    ),
    True: (),
}

# Building in suit, a beam can miss by far, but a proof is cheap: `short` is proved to have at
# most this many times the fewest moves.
TOLERANCE = 1.12


class Win(NamedTuple):
    solution: str
    moves: int
    player_moves: int


class Shortener:
    """Searches leave out a layout's `homeward` moves, which every win has."""

    def __init__(self, rules: Rules, workspace: Workspace) -> None:
        self._space, self._by_suit = workspace, rules.builds_in_suit
        self._distance = new_network(stored_weights(rules, "distance"))
        self._digs = new_digs()
        self._bench = aligned_zeros(1, BENCH)

    def improved(
        self, win: Win, homeward: int, proving: bool, replayed: Callable[[int], Win]
    ) -> tuple[Win, int]:
        """A win that is no longer, and a lower bound. `replayed` gives the win of a node."""
        space, digs = self._space, self._digs
        bound = homeward + starting_bound(digs, space.tree.puzzle)
        for gap, beam in SHORT_BEAMS[self._by_suit] + PROOF_BEAMS[self._by_suit] * proving:
            if win.moves - bound >= gap:
                goal = space.run(find_short_win, self._distance, digs, beam, win.moves - homeward)
                win = replayed(goal) if goal >= 0 else win
        to_beat = win.moves if proving else 0
        if self._by_suit and not proving:
            to_beat = math.ceil(win.moves / TOLERANCE)
        if to_beat > bound:
            goal = space.run(
                find_cheapest_win, digs, self._bench, to_beat - homeward, space.proof_nodes
            )
            bound = max(bound, homeward + space.proved_cost)
            win = replayed(goal) if goal >= 0 else win
        return win, bound
