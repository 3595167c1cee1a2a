"""The orders in which A* can expand its nodes. They all give the same cost.

A *sweep* (Christensen, Kristensen and Mailund, 2001) takes the nodes with the least *progress*
first. No move lowers progress, so the nodes behind the sweep are never met again, and similar
positions follow each other, which suits the caches.

A sweep comes to a win only at its end, and each move by which the win to beat is too long doubles
its work. So it goes in *passes*, as in weighted A* (Pohl, 1970): each takes the nodes whose
*weighted f* is within a rising threshold. The early passes are small and mostly find the cheapest
win. The last takes all that is left.
"""

from toolkit.engine.jit.decorators import inline, kernel
from toolkit.engine.jit.intrinsics import count, unsigned, widen
from toolkit.engine.jit.records import Record
from toolkit.engine.position.board import breaks_in
from toolkit.engine.search import open_list
from toolkit.engine.search.graph import MAX_PRIORITIES, OPEN, Graph
from toolkit.engine.search.transposition import key_at

BEST_FIRST, SWEEP_LINE, DEPTH_FIRST = range(3)
LAYER = 64  # the priorities for one f, or in a sweep for one progress: ties are broken by cost
SWEPT_COLUMNS, RADIX = 4, 8  # no game has fewer columns
MOST_PROGRESS = RADIX**SWEPT_COLUMNS - 1
assert (MOST_PROGRESS + 1) * LAYER <= MAX_PRIORITIES

EXTRA_EIGHTHS = 3  # weighted f counts the heuristic 1 + 3/8 times
SLACK = 4  # the last pass comes once the threshold is so far above the cost of a cheaper win
NO_THRESHOLD = 2**62


class Order(Record):
    kind: int
    threshold: int  # open nodes with a higher weighted f wait, off the open list


@inline
def push_in_order(graph: Graph, index: int, order: Order) -> None:
    """A sweep takes the cheapest node of a layer first, so that it seldom reopens a position. The
    other orders take the costliest, which is nearest to a win; depth first has a single layer."""
    node = graph.nodes[unsigned(index)]
    cost = min(widen(node.cost), LAYER - 1)
    if order.kind != SWEEP_LINE:
        layer = node.f * (order.kind == BEST_FIRST)
        open_list.push(graph, index, layer * LAYER + LAYER - 1 - cost)
    elif node.f + EXTRA_EIGHTHS * (node.f - node.cost) // 8 <= order.threshold:
        open_list.push(graph, index, progress_of(graph, index) * LAYER + cost)


@inline
def progress_of(graph: Graph, index: int) -> int:
    """A digit for each of the first columns, which rises as its breaks leave. So the sweep takes
    stubs in lexicographic order, which keeps far fewer nodes ahead of it than a sum would."""
    progress, breaks = 0, breaks_in(key_at(graph, index))
    for column in range(SWEPT_COLUMNS):
        digit = max(RADIX - 1 - count(breaks & graph.problem.piles[column]), 0)
        progress = progress * RADIX + digit
    return progress


@inline
def start_next_pass(graph: Graph, order: Order, to_beat: int, most_nodes: int) -> None:
    """The nodes that wait cannot be dropped, so the last pass comes early if they are many."""
    is_last = order.threshold >= to_beat - 1 + SLACK or 4 * graph.counters.nodes > most_nodes
    order.threshold = NO_THRESHOLD if is_last else order.threshold + 1
    push_open_nodes(graph, order, to_beat)


@kernel
def push_open_nodes(graph: Graph, order: Order, to_beat: int) -> None:
    """Fill the open list, which must be empty."""
    graph.counters.min_priority = graph.counters.priorities
    for index in range(graph.counters.nodes):
        node = graph.nodes[unsigned(index)]
        if node.state == OPEN and node.f < to_beat:
            push_in_order(graph, index, order)
