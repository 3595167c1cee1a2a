"""Greedy best-first search for any win, ordered by the guide network. It is complete."""

from toolkit.engine.eval.network import SCORE_UNIT, Network, evaluate, prepare
from toolkit.engine.jit.decorators import entry, inline
from toolkit.engine.jit.intrinsics import highest, unsigned, widen
from toolkit.engine.jit.records import Array, Boxed, Int32, Record, Vector, sized
from toolkit.engine.position.bitboards import ALL_CARDS
from toolkit.engine.position.board import Key, copy_board, key_of
from toolkit.engine.position.moves import list_moves, start, without_cost
from toolkit.engine.search import open_list, transposition
from toolkit.engine.search.dead_ends import (
    DeadEnds,
    clear_dead_ends,
    is_dead_end,
    steps_left_on_path,
)
from toolkit.engine.search.graph import (
    ROOT,
    BoxedGraph,
    Graph,
    add,
    expand,
    initialise,
    load_board,
    unbox,
)
from toolkit.engine.search.limits import EXHAUSTED, GAVE_UP, NEEDS_MEMORY, at_limit, pauses, resumes
from toolkit.engine.search.suit_dead_ends import (
    SuitDeadEnds,
    clear_suit_dead_ends,
    is_suit_dead_end,
)
from toolkit.engine.search.transposition import FEW_SLOTS, NO_NODE, hash_of, key_at

PRIORITIES = 2048
# A dead end that evaluates well can hold millions of positions. So a node is penalised for its
# depth, and for each doubling of the expansions in its diversity bucket: those with the same stubs.
BUCKETS = 2048
DEPTH_PENALTY = SCORE_UNIT // 4
BUCKET_PENALTY = SCORE_UNIT


class BestFirst(Record):
    dead_ends: DeadEnds
    suit_dead_ends: SuitDeadEnds
    buckets: Vector[Int32] = sized(BUCKETS)  # the expansions in each


@entry
def find_any_win(
    boxed: BoxedGraph, guides: Boxed[Network], states: Boxed[BestFirst], prunes: bool
) -> int:
    """The node of a win, GAVE_UP, or EXHAUSTED: a proof of a loss. It `prunes` dead ends."""
    graph, guide, state = unbox(boxed), guides[0], states[0]
    if not resumes(graph.counters):
        start(graph.problem, graph.board, True, False)
        begin_search(graph, guide, state)
        if graph.board.home == ALL_CARDS:
            return ROOT
        if not graph.counters.expanded:  # else the lazy search has begun to fill that table
            clear_suit_dead_ends(state.suit_dead_ends)
    latest = NO_NODE  # the node whose children the graph still holds
    while not pauses(graph.counters, len(graph.nodes)):
        parent = pop_best(graph, state.buckets)
        if parent == NO_NODE:
            return EXHAUSTED
        if prunes and _is_dead_end(graph, state, key_at(graph, parent)):
            continue
        if at_limit(graph.counters):
            return GAVE_UP
        _load_board(graph, parent, latest)
        latest = parent
        total = expand(graph, parent, list_moves(graph.problem, graph.board, graph.moves))
        goal = open_children(graph, guide, state, parent, total, not graph.problem.by_suit)
        if goal != NO_NODE:
            return goal
    return NEEDS_MEMORY


@inline
def begin_search(graph: Graph, guide: Network, state: BestFirst) -> None:
    """Make the graph's board the root."""
    initialise(graph, PRIORITIES, FEW_SLOTS)
    prepare(guide, graph.problem)
    for bucket in range(BUCKETS):
        state.buckets[bucket] = 0
    if not graph.problem.by_suit:
        clear_dead_ends(state.dead_ends)


@inline
def open_children(
    graph: Graph, guide: Network, state: BestFirst, parent: int, total: int, follows_checks: bool
) -> int:
    """Evaluate and push the new ones among the graph's `children`. Return a win's node or NO_NODE.
    If it `follows_checks`, those on the path of a failed dead-end check come first."""
    depth = min(graph.nodes[parent].cost + 1, PRIORITIES)
    for index in range(total):
        child = graph.children[index]
        known, slot = transposition.find(graph, key_of(child))
        if known == NO_NODE:
            added = add(graph, child, slot, parent, graph.moves[index], depth)
            if child.home == ALL_CARDS:
                return added
            priority = evaluate(guide, graph.problem, child) + DEPTH_PENALTY * depth
            if follows_checks:
                priority = min(priority, steps_left_on_path(state.dead_ends, key_of(child)))
            graph.nodes[unsigned(added)].priority = priority
            open_list.push(graph, added, priority)
    return NO_NODE


@inline
def _is_dead_end(graph: Graph, state: BestFirst, key: Key) -> bool:
    if graph.problem.by_suit:
        return is_suit_dead_end(state.suit_dead_ends, graph.problem, key)
    return is_dead_end(state.dead_ends, graph, key)


@inline
def _load_board(graph: Graph, index: int, latest: int) -> None:
    """The node is usually a child of the last one expanded, whose board is already built."""
    node = graph.nodes[unsigned(index)]
    if index == ROOT or node.parent != latest:
        load_board(graph, index)
        return
    child = 0
    while without_cost(graph.moves[unsigned(child)]) != node.move:
        child += 1
    copy_board(graph.board, graph.children[unsigned(child)])


@inline
def pop_best(graph: Graph, buckets: Array) -> int:
    """Pop the best node. One whose bucket's penalty has risen meanwhile is pushed back."""
    while True:
        index = open_list.pop(graph)
        if index == NO_NODE:
            return index
        node = graph.nodes[unsigned(index)]
        bucket = unsigned(hash_of((node.held | node.odd | node.off_table, 0, 0)) % BUCKETS)
        priority = node.priority + BUCKET_PENALTY * highest(widen(buckets[bucket]) + 1)
        if min(priority, PRIORITIES - 1) <= graph.counters.min_priority:
            buckets[bucket] += 1
            return index
        open_list.push(graph, index, priority)
