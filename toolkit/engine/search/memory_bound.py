"""Memory-bounded A*: when the table is full, drop closed nodes that no open node descends from.

They may be searched again, but the result is the same. To keep that rare, the search goes on as a
sweep (see `expansion_order`), which never meets the nodes behind it again. It goes depth first
while few nodes can be dropped, to keep few open.
"""

from toolkit.engine.jit.decorators import inline, kernel
from toolkit.engine.jit.intrinsics import unsigned, widen
from toolkit.engine.jit.records import Array
from toolkit.engine.search import transposition
from toolkit.engine.search.expansion_order import (
    DEPTH_FIRST,
    MOST_PROGRESS,
    SWEEP_LINE,
    progress_of,
    reorder,
)
from toolkit.engine.search.graph import CLOSED, OPEN, ROOT, Graph
from toolkit.engine.search.transposition import NO_NODE

NO_BUDGET, MAX_F_BUDGET = -1, 127
BUDGETS = MAX_F_BUDGET + 2  # one more than any node has, so that it can stand for "keep none"
_NEEDED = 0  # the `new_index` of a needed node until it is given its own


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
    _compact(graph, kept)
    reorder(graph, order, to_beat)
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
        swept = min(swept, progress_of(graph, index) if is_needed else MOST_PROGRESS)
    for index in range(total - 1, -1, -1):
        node = graph.nodes[unsigned(index)]
        if node.new_index == _NEEDED:
            needed += 1
            graph.nodes[unsigned(max(node.parent, ROOT))].new_index = _NEEDED
        elif progress_of(graph, index) < swept:
            node.f_budget = NO_BUDGET
        elif node.state == CLOSED and node.f_budget >= 0:
            by_budget[unsigned(node.f_budget)] += 1
    return needed


@inline
def _compact(graph: Graph, kept: int) -> None:
    for index in range(graph.counters.nodes):
        place = widen(graph.nodes[unsigned(index)].new_index)
        if place != NO_NODE:
            graph.nodes[unsigned(place)] = graph.nodes[unsigned(index)]
    graph.counters.nodes = kept
    transposition.rehash(graph, graph.counters.slot_mask + 1)
