"""The efforts: which searches run on a layout, and in what order."""

from typing import NamedTuple

import numpy as np

from toolkit.engine.beam import MAX_COST, find_short_win
from toolkit.engine.board import set_up
from toolkit.engine.bounds import DIGS, forget_digs, full_bound, survey
from toolkit.engine.intrinsics import count
from toolkit.engine.jit import Record, entry, inline, kernel
from toolkit.engine.layouts import DECK
from toolkit.engine.network import new_network, stored_weights
from toolkit.engine.outcomes import SOLVED, UNSOLVABLE, Batch, has_room, keep_win
from toolkit.engine.proof import find_cheapest_win
from toolkit.engine.tree import EXHAUSTED, Tree, at_limit, new_tree
from toolkit.engine.verdict import find_any_win

QUICK, SHORT, OPTIMAL = range(3)

BEAM_WIDTH = 64


class Solver(NamedTuple):
    tree: Tree
    guide: Record
    distance: Record
    digs: Record


def new_solver(by_suit: bool, cells: int, capacity: int, max_states: int) -> Solver:
    return Solver(
        new_tree(by_suit, cells, capacity, max_states),
        new_network(stored_weights("guide", by_suit)),
        new_network(stored_weights("distance", by_suit)),
        np.empty(1, DIGS)[0],
    )


@entry
def solve_layouts(solver: Solver, batch: Batch, effort: int) -> int:
    """Fill the batch's outcomes while their text fits, and return how many were filled."""
    tree = solver.tree
    for index in range(len(batch.layouts)):
        if not has_room(batch, index):
            return index
        set_up(tree.puzzle, batch.layouts[index])
        tree.counters.expanded = 0
        _solve(solver, batch, index, effort)
        batch.outcomes[index].states = tree.counters.expanded
    return len(batch.layouts)


@inline
def _solve(solver: Solver, batch: Batch, index: int, effort: int) -> None:
    tree, digs, outcome = solver.tree, solver.digs, batch.outcomes[index]
    puzzle = tree.puzzle
    goal = find_any_win(tree, solver.guide)
    if goal < 0:
        outcome.status = UNSOLVABLE if goal == EXHAUSTED else outcome.status
        return
    keep_win(batch, index, tree, goal, True)
    homeward = DECK - count(puzzle.start.home)
    bound = count(survey(digs, puzzle, puzzle.start)[0])
    if effort >= SHORT:
        forget_digs(digs, puzzle)
        bound = full_bound(digs, puzzle, puzzle.start, bound, DECK)
        if outcome.moves - homeward > bound:
            goal = find_short_win(tree, solver.distance, BEAM_WIDTH, outcome.moves - homeward)
            if goal >= 0:
                keep_win(batch, index, tree, goal, False)
    if effort == OPTIMAL and outcome.moves - homeward > bound:
        goal, proved = find_cheapest_win(tree, digs, outcome.moves - homeward)
        bound = max(bound, proved)
        if goal >= 0:
            keep_win(batch, index, tree, goal, False)
    outcome.lower_bound = homeward + bound
