"""The complete search for a verdict where auto-home takes every card, and so can lose a win.

It is a greedy best-first search over every move that a player has. Parking can uncover a card that
then must go home, so no position dominates another. A position that is lost under the default rules
is lost under these too, so dead ends are still pruned.
"""

from toolkit.engine.eval.network import Network
from toolkit.engine.jit.decorators import entry
from toolkit.engine.jit.records import Boxed
from toolkit.engine.position.bitboards import ALL_CARDS
from toolkit.engine.position.board import reset
from toolkit.engine.position.player_moves import run_auto_home
from toolkit.engine.search.best_first import (
    BestFirst,
    begin_search,
    open_children,
    pop_best,
)
from toolkit.engine.search.dead_ends import is_dead_end
from toolkit.engine.search.graph import ROOT, BoxedGraph, unbox
from toolkit.engine.search.limits import EXHAUSTED, GAVE_UP, NEEDS_MEMORY, at_limit, pauses, resumes
from toolkit.engine.search.par import expand_player_moves
from toolkit.engine.search.transposition import NO_NODE, key_at


@entry
def find_player_win(boxed: BoxedGraph, guides: Boxed[Network], states: Boxed[BestFirst]) -> int:
    """The node of a win, GAVE_UP, or EXHAUSTED: a proof of a loss. For alternating colours only."""
    graph, guide, state = unbox(boxed), guides[0], states[0]
    if not resumes(graph.counters):
        reset(graph.problem, graph.board)
        run_auto_home(graph.problem, graph.board)
        begin_search(graph, guide, state)
        if graph.board.home == ALL_CARDS:
            return ROOT
    while not pauses(graph.counters, len(graph.nodes)):
        parent = pop_best(graph, state.buckets)
        if parent == NO_NODE:
            return EXHAUSTED
        if is_dead_end(state.dead_ends, graph, key_at(graph, parent)):
            continue
        if at_limit(graph.counters):
            return GAVE_UP
        goal = open_children(graph, guide, state, parent, expand_player_moves(graph, parent), False)
        if goal != NO_NODE:
            return goal
    return NEEDS_MEMORY
