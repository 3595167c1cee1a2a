"""Memory-bounded A*: when the table is full, drop closed nodes that no open node descends from.

They may be searched again, but the result is the same. To keep that rare, the search then changes
to sweep-line order (Christensen, Kristensen and Mailund, 2001): it takes the nodes with the least
*progress* first. No move lowers progress, so the nodes behind the sweep are never met again.
A proof may also sweep from its start, which keeps similar positions together in the caches.
"""

from toolkit.engine.jit.decorators import inline, kernel
from toolkit.engine.jit.intrinsics import count, unsigned, widen
from toolkit.engine.jit.records import Array
from toolkit.engine.position.board import breaks_in
from toolkit.engine.search import open_list, transposition
from toolkit.engine.search.graph import CLOSED, MAX_PRIORITIES, OPEN, ROOT, Graph
from toolkit.engine.search.transposition import NO_NODE, key_at

# The order of expansion. It is depth first while few nodes can be dropped, to keep few open.
BEST_FIRST, SWEEP_LINE, DEPTH_FIRST = range(3)
LAYER = 64  # the priorities for one f, or in a sweep for one progress: ties are broken by cost
SWEPT_COLUMNS, RADIX = 4, 8  # no game has fewer columns
MOST_PROGRESS = RADIX**SWEPT_COLUMNS - 1
assert (MOST_PROGRESS + 1) * LAYER <= MAX_PRIORITIES
NO_BUDGET, MAX_F_BUDGET = -1, 127
BUDGETS = MAX_F_BUDGET + 2  # one more than any node has, so that it can stand for "keep none"
_NEEDED = 0  # the `new_index` of a needed node until it is given its own


@inline
def push_in_order(graph: Graph, index: int, order: int) -> None:
    """A sweep takes the cheapest node of a layer first, so that it never reopens a position. The
    other orders take the costliest, which is nearest to a win; depth first has a single layer."""
    node = graph.nodes[unsigned(index)]
    cost = min(widen(node.cost), LAYER - 1)
    if order == SWEEP_LINE:
        open_list.push(graph, index, _progress(graph, index) * LAYER + cost)
    else:
        open_list.push(graph, index, node.f * (order == BEST_FIRST) * LAYER + LAYER - 1 - cost)


@inline
def _progress(graph: Graph, index: int) -> int:
    """A digit for each of the first columns, which rises as its breaks leave. So the sweep takes
    stubs in lexicographic order, which keeps far fewer nodes ahead of it than a sum would."""
    progress, breaks = 0, breaks_in(key_at(graph, index))
    for column in range(SWEPT_COLUMNS):
        digit = max(RADIX - 1 - count(breaks & graph.problem.piles[column]), 0)
        progress = progress * RADIX + digit
    return progress


@inline
def node_allowance(needed: int, most_nodes: int) -> int:
    """The nodes to hold before the next drop. The last eighth is held back until few can be
    dropped, and is then used depth first, which needs little more."""
    return most_nodes if 4 * needed > 3 * most_nodes else most_nodes - most_nodes // 8


@kernel
def drop_closed_nodes(
    graph: Graph, by_budget: Array, best: int, to_beat: int, most_nodes: int
) -> tuple[int, int, int]:
    """Return the best win's new index, the next allowance, and the order in which to continue.

    The *needed* nodes are the open ones, the best win, and their ancestors. Half of the remaining
    room goes to other closed nodes: those with the largest f budget, which took longest to search,
    and among equals the newest.
    """
    needed = _mark_needed(graph, by_budget, best, to_beat)
    allowance = node_allowance(needed, most_nodes)
    spare, least_budget = (allowance - needed) // 2, BUDGETS - 1
    while least_budget and spare >= by_budget[least_budget]:
        spare, least_budget = spare - by_budget[least_budget], least_budget - 1
    too_old, kept = by_budget[least_budget] - spare, 0

    # A parent comes before its children, so it already has its new index.
    for index in range(graph.counters.nodes):
        node = graph.nodes[unsigned(index)]
        if node.new_index == _NEEDED:
            node.parent = NO_NODE if index == ROOT else graph.nodes[unsigned(node.parent)].new_index
        else:
            f_budget = widen(node.f_budget) if node.state == CLOSED else NO_BUDGET
            too_old -= f_budget == least_budget
            if f_budget < least_budget or (f_budget == least_budget and too_old >= 0):
                continue
            node.parent = NO_NODE
        node.new_index, kept = kept, kept + 1
    best = widen(graph.nodes[best].new_index) if best >= 0 else best
    order = DEPTH_FIRST if allowance == most_nodes else SWEEP_LINE
    _compact(graph, kept, order)
    return best, allowance, order


@inline
def _mark_needed(graph: Graph, by_budget: Array, best: int, to_beat: int) -> int:
    """Mark and count the needed nodes, and fill `by_budget` with a histogram of the others. Those
    behind the sweep will never be met again, so they lose their budget."""
    total, needed = graph.counters.nodes, 0
    for f_budget in range(BUDGETS):
        by_budget[f_budget] = 0
    swept = MOST_PROGRESS
    for index in range(total):
        node = graph.nodes[unsigned(index)]
        is_needed = index == best or (node.state == OPEN and node.f < to_beat)
        node.new_index = _NEEDED if is_needed else NO_NODE
        swept = min(swept, _progress(graph, index) if is_needed else MOST_PROGRESS)
    for index in range(total - 1, -1, -1):
        node = graph.nodes[unsigned(index)]
        if node.new_index == _NEEDED:
            needed += 1
            graph.nodes[unsigned(max(node.parent, ROOT))].new_index = _NEEDED
        elif _progress(graph, index) < swept:
            node.f_budget = NO_BUDGET
        elif node.state == CLOSED and node.f_budget >= 0:
            by_budget[unsigned(node.f_budget)] += 1
    return needed


@inline
def _compact(graph: Graph, kept: int, order: int) -> None:
    graph.counters.min_priority, graph.counters.priorities = 0, MAX_PRIORITIES
    open_list.clear(graph)
    for index in range(graph.counters.nodes):
        place = widen(graph.nodes[unsigned(index)].new_index)
        if place != NO_NODE:
            graph.nodes[unsigned(place)] = graph.nodes[unsigned(index)]
            if graph.nodes[unsigned(place)].state == OPEN:
                push_in_order(graph, place, order)
    graph.counters.nodes = kept
    transposition.rehash(graph, graph.counters.slot_mask + 1)
