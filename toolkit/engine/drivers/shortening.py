"""From any win to a short one, or the shortest: which beams and A* searches run, in what order."""

import math
from collections.abc import Callable
from functools import cached_property

from toolkit.engine.bounds.relaxation import Relaxation, starting_bound
from toolkit.engine.drivers.workspace import Win, Workspace
from toolkit.engine.eval.distance.network import new_distance
from toolkit.engine.eval.network import SCORE_UNIT, stored_weights
from toolkit.engine.jit.records import Array
from toolkit.engine.search.astar import UNLIMITED_WIDTH, AStar, find_cheapest_win
from toolkit.engine.search.beam import Beam, find_short_win
from toolkit.engine.search.beam_queue import BeamQueue
from toolkit.engine.search.expansion_order import BEST_FIRST, WEIGHTED
from toolkit.game.games import Rules

# In alternating colours, a first beam, and then each of these while the best win is at least so
# many moves above the last beam's least total.
FIRST_BEAM = Beam(64, 12, streamlined=True)
LATER_BEAMS = (
    (0, Beam(100, 20, streamlined=True, margin=46, is_later_pass=True)),
    (2.5, Beam(160, 36, streamlined=True, margin=48, is_later_pass=True)),
    (5, Beam(400, 64, streamlined=True, margin=54, is_later_pass=True)),
    (10, Beam(2000, 96, streamlined=False, margin=60)),
    (18, Beam(12000, 256, streamlined=False, margin=60)),
)
# A proof starts with a probe by A*. What is left grows by a factor for each move between the
# probe's bound and the win to beat, and is seldom SAFETY times as much as that.
PROBE_STATES, GROWTH_PER_MOVE, SAFETY = 4000, 1.6, 5
# If the limit may stop the proof, a wide beam comes first. It expands about twenty states for each
# unit of width, so it takes a fifth of those that are left.
STATES_PER_WIDTH, NARROWEST, WIDEST = 100, 300, 24_000

# Building in suit A* is cheap, so `short` runs it with each f-layer cut at this width. A full A*
# then proves that the win has at most TOLERANCE times the fewest moves.
SHORT_WIDTH = 900
TOLERANCE = 1.12


Replay = Callable[[int], Win]


class Shortener:
    """The searches count no moves home. Every win has `cards_left` of those."""

    def __init__(self, rules: Rules, workspace: Workspace) -> None:
        self._space, self._rules = workspace, rules
        self._relaxation, self._astar = Relaxation.zeros(), AStar.zeros()

    def improved(
        self, win: Win, cards_left: int, proving: bool, replayed: Replay
    ) -> tuple[Win, int]:
        """A win that is no longer, and a lower bound. `replayed` turns a goal node into a Win."""
        space = self._space
        bound = cards_left + starting_bound(self._relaxation, space.graph.problem)

        def prove(to_beat: int, width: int = UNLIMITED_WIDTH, order: int = BEST_FIRST) -> None:
            nonlocal win, bound
            if to_beat > bound:
                limits = to_beat - cards_left, space.proof_nodes, width, order
                goal = space.run(find_cheapest_win, self._relaxation, self._astar, *limits)
                bound = max(bound, cards_left + int(self._astar["proved"][0]))
                win = replayed(goal) if goal >= 0 else win

        def shorten(beam: Beam) -> None:
            nonlocal win
            if win.moves > bound:
                tables = *self._beam_tables, self._relaxation
                goal = space.run(find_short_win, *tables, beam, win.moves - cards_left)
                win = replayed(goal) if goal >= 0 else win

        def should_end() -> bool:
            return SAFETY * _expected_states(win.moves - bound) < space.states_left

        if self._rules.builds_in_suit:
            prove(win.moves, SHORT_WIDTH)
            prove(win.moves if proving else math.ceil(win.moves / TOLERANCE))
        else:
            shorten(FIRST_BEAM)
            for overrun, beam in LATER_BEAMS:
                least_total = self._beam_tables[0]["least_total"][0] / SCORE_UNIT
                if win.moves - cards_left - least_total < overrun:
                    break
                shorten(beam)
            if proving:
                space.allow(PROBE_STATES)
                prove(win.moves)
                space.lift_allowance()
                width = min(space.states_left // STATES_PER_WIDTH, WIDEST)
                if not should_end() and width >= NARROWEST:
                    shorten(Beam(width, 24 + width // 40, streamlined=False))
                # The faster order has raised no bound if it is stopped.
                prove(win.moves, order=WEIGHTED if should_end() else BEST_FIRST)
        return win, bound

    @cached_property
    def _beam_tables(self) -> tuple[Array, Array]:
        return BeamQueue.zeros(), new_distance(stored_weights(self._rules, "distance"))


def _expected_states(gap: int) -> int:
    """Of a proof whose probe left so many moves open. No limit is as high as a gap of 100 gives."""
    return int(PROBE_STATES * GROWTH_PER_MOVE ** min(gap, 100))
