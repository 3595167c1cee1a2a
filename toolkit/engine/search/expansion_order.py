"""The orders in which A* can expand its nodes. They all end with the same cost.

A *sweep* (Christensen, Kristensen and Mailund, 2001) takes the nodes with the least *progress*
first. No move lowers progress, so the nodes behind the sweep are never met again, and similar
positions follow each other, which suits the caches.

A sweep comes to a win only at its end, and each move by which the win to beat is too long doubles
its work. So a proof starts as weighted A* (Pohl, 1970), which mostly finds the cheapest win early,
and then sweeps the nodes that are left (Hansen and Zhou, "Anytime Heuristic Search", 2007).
"""

from toolkit.engine.jit.decorators import inline, kernel
from toolkit.engine.jit.intrinsics import count, unsigned, widen
from toolkit.engine.position.board import breaks_in
from toolkit.engine.search import open_list
from toolkit.engine.search.graph import MAX_PRIORITIES, OPEN, Graph
from toolkit.engine.search.transposition import key_at

BEST_FIRST, WEIGHTED, SWEEP_LINE, DEPTH_FIRST = range(4)
LAYER = 64  # the priorities for one f, or in a sweep for one progress: ties are broken by cost
SWEPT_COLUMNS, RADIX = 4, 8  # no game has fewer columns
MOST_PROGRESS = RADIX**SWEPT_COLUMNS - 1
assert (MOST_PROGRESS + 1) * LAYER <= MAX_PRIORITIES

EXTRA_EIGHTHS = 3  # weighted A* counts the heuristic 1 + 3/8 times
WEIGHTED_SLACK = 4  # it ends once its lowest layer is so far above the cost to beat


@inline
def priorities_of(order: int, to_beat: int) -> int:
    """Best-first order needs few, and a short search saves the time of clearing the others."""
    return min((to_beat + 1) * LAYER, MAX_PRIORITIES) if order == BEST_FIRST else MAX_PRIORITIES


@inline
def push_in_order(graph: Graph, index: int, order: int) -> None:
    """A sweep takes the cheapest node of a layer first, so that it seldom reopens a position. The
    other orders take the costliest, which is nearest to a win; depth first has a single layer."""
    node = graph.nodes[unsigned(index)]
    cost = min(widen(node.cost), LAYER - 1)
    if order == SWEEP_LINE:
        open_list.push(graph, index, progress_of(graph, index) * LAYER + cost)
    else:
        layer = node.f * (order != DEPTH_FIRST)
        layer += (order == WEIGHTED) * EXTRA_EIGHTHS * (node.f - node.cost) // 8
        open_list.push(graph, index, layer * LAYER + LAYER - 1 - cost)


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
def is_time_to_sweep(graph: Graph, to_beat: int, most_nodes: int) -> bool:
    """In weighted order. It leaves many nodes open, so it may fill only half of the memory."""
    is_past_slack = graph.counters.min_priority // LAYER >= to_beat + WEIGHTED_SLACK
    return is_past_slack or 2 * graph.counters.nodes > most_nodes


@kernel
def reorder(graph: Graph, order: int, to_beat: int) -> None:
    """Fill the open list anew."""
    graph.counters.min_priority, graph.counters.priorities = 0, priorities_of(order, to_beat)
    open_list.clear(graph)
    for index in range(graph.counters.nodes):
        node = graph.nodes[unsigned(index)]
        if node.state == OPEN and node.f < to_beat:
            push_in_order(graph, index, order)
