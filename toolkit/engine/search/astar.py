"""A* (Hart, Nilsson and Raphael, 1968): finds the cheapest win, or proves that a known one is.

Its heuristic is `bounds.relaxation`. It generates only the successors that could beat the known win
(`partial_expansion`, `move_pruning`, `full_positions`), need not take the lowest f first
(`expansion_order`), and continues when its memory is full (`memory_bound`). A position that is
reached more cheaply gets a new node, so the heuristic need not be consistent.
"""

from toolkit.engine.bounds.decoded_key import DecodedKey, decode
from toolkit.engine.bounds.memo import grow_memo, slot_of
from toolkit.engine.bounds.pattern_database import extra_moves
from toolkit.engine.bounds.relaxation import Relaxation, solve_relaxation
from toolkit.engine.jit.decorators import entry, inline
from toolkit.engine.jit.intrinsics import count, prefetch, unsigned, widen
from toolkit.engine.jit.records import Boxed, Int32, Record, Vector, sized
from toolkit.engine.position.bitboards import ALL_CARDS
from toolkit.engine.position.moves import COST_SHIFT, cost_of, start, without_cost
from toolkit.engine.search import memory_bound, open_list, transposition
from toolkit.engine.search.expansion_order import (
    BEST_FIRST,
    LAYER,
    SWEEP_LINE,
    WEIGHTED,
    is_time_to_sweep,
    priorities_of,
    push_in_order,
    reorder,
)
from toolkit.engine.search.graph import (
    CLOSED,
    OPEN,
    SUPERSEDED,
    BoxedGraph,
    Graph,
    initialise,
    unbox,
)
from toolkit.engine.search.limits import EXHAUSTED, NEEDS_MEMORY, resumes
from toolkit.engine.search.memory_bound import BUDGETS, MAX_F_BUDGET, NO_BUDGET
from toolkit.engine.search.move_pruning import LastMove, last_move, uncovered_between
from toolkit.engine.search.partial_expansion import (
    BATCH,
    MAX_SUCCESSORS,
    ExpansionBuffer,
    generate_successors,
)
from toolkit.engine.search.transposition import FEW_SLOTS, NO_NODE, hash_of, key_at

UNLIMITED_WIDTH = 2**62


class AStar(Record):
    batch_keys: Vector[DecodedKey] = sized(BATCH)  # the nodes that are expanded together
    batch_nodes: Vector[int] = sized(BATCH)
    batch_slots: Vector[int] = sized(BATCH)  # in the relaxation's memo
    buffer: ExpansionBuffer
    order: int  # see `expansion_order`
    min_f: int  # no open node has a lower f
    taken_from_layer: int  # a *layer* is the nodes of one f
    first_cut: int  # the f of the first layer that was cut short
    best: int  # the node of the cheapest win so far, or EXHAUSTED
    to_beat: int
    allowance: int  # the nodes to hold before closed ones are dropped
    by_budget: Vector[Int32] = sized(BUDGETS)  # scratch space for `drop_closed_nodes`
    proved: int  # the result: no win costs less


@entry
def find_cheapest_win(
    boxed: BoxedGraph,
    relaxations: Boxed[Relaxation],
    states: Boxed[AStar],
    to_beat: int,
    most_nodes: int,
    width: int,
    order: int,
) -> int:
    """The node of the cheapest win found that costs less than `to_beat`, or EXHAUSTED.

    `AStar.proved` is left at that win's cost, or at `to_beat` if there is none. It is lower if a
    limit stopped the search, or if a layer was cut short for having more than `width` nodes. The
    `order` is BEST_FIRST or WEIGHTED, which is faster but raises no bound until it ends.
    """
    graph, relaxation, state = unbox(boxed), relaxations[0], states[0]
    counters = graph.counters
    most_nodes -= MAX_SUCCESSORS
    if not resumes(graph.counters):
        start(graph.problem, graph.board, False, False)
        initialise(graph, priorities_of(order, to_beat), FEW_SLOTS)
        state.order, state.min_f, state.taken_from_layer = order, 0, 0
        state.best, state.allowance = EXHAUSTED, memory_bound.node_allowance(0, most_nodes)
        state.to_beat = state.first_cut = to_beat
    while counters.expanded < counters.max_expanded:
        if counters.nodes > state.allowance:
            state.best, state.allowance, state.order = memory_bound.drop_closed_nodes(
                graph, state.by_budget, state.best, state.to_beat, most_nodes
            )
            if 100 * counters.nodes > 99 * state.allowance:  # too little was freed to go on
                break
        if counters.nodes + MAX_SUCCESSORS > len(graph.nodes):
            counters.is_paused = True
            return NEEDS_MEMORY
        if state.taken_from_layer > width and state.order == BEST_FIRST:
            state.first_cut = min(state.first_cut, state.min_f)
            counters.min_priority = (state.min_f + 1) * LAYER
        if state.order == WEIGHTED and is_time_to_sweep(graph, state.to_beat, most_nodes):
            state.order = SWEEP_LINE
            reorder(graph, state.order, state.to_beat)
        grow_memo(relaxation.memo, counters.nodes // 2)
        taken = _take_batch(graph, relaxation, state)
        if not taken:
            state.proved = min(state.first_cut, state.to_beat)
            return state.best
        for at in range(taken - 1, -1, -1):
            node = graph.nodes[unsigned(state.batch_nodes[at])]
            if node.off_table & ~node.held != ALL_CARDS:
                _expand(graph, relaxation, state, at)
            elif node.cost < state.to_beat:
                state.best, state.to_beat = state.batch_nodes[at], node.cost
        _insert_successors(graph, state)
    state.proved, counters.was_stopped = min(state.first_cut, state.to_beat, state.min_f), True
    return state.best


@inline
def _take_batch(graph: Graph, relaxation: Relaxation, state: AStar) -> int:
    """Pop and decode a few nodes of the lowest layer, if it can hold a cheaper win. Count them."""
    counters, taken, batch_layer = graph.counters, 0, 0
    is_best_first = state.order == BEST_FIRST
    while taken < min(BATCH, max(counters.max_expanded - counters.expanded, 1)):
        index = open_list.pop(graph)
        if index == NO_NODE:
            break
        node, layer = graph.nodes[unsigned(index)], counters.min_priority // LAYER
        transposition.prefetch_node(graph, widen(node.next_open))
        if (is_best_first and layer >= state.to_beat) or (taken and layer > batch_layer):
            push_in_order(graph, index, state.order)
            break
        if node.state == OPEN:
            if is_best_first:
                state.taken_from_layer = state.taken_from_layer * (layer == state.min_f) + 1
                state.min_f = layer
            batch_layer, node.state, node.f_budget = layer, CLOSED, NO_BUDGET
            transposition.prefetch_node(graph, widen(node.parent))
            decoded = state.batch_keys[unsigned(taken)]
            decode(decoded, relaxation.stubs, graph.problem, key_at(graph, index))
            state.batch_nodes[unsigned(taken)] = index
            state.batch_slots[unsigned(taken)] = slot_of(relaxation.memo, decoded, decoded.counted)
            taken += 1
    return taken


@inline
def _expand(graph: Graph, relaxation: Relaxation, state: AStar, at: int) -> None:
    """Compute a node's heuristic and, if it can still beat the best win, buffer its successors."""
    problem, buffer, decoded = graph.problem, state.buffer, state.batch_keys[unsigned(at)]
    parent, slot = state.batch_nodes[unsigned(at)], state.batch_slots[unsigned(at)]
    node = graph.nodes[unsigned(parent)]
    budget = state.to_beat - 1 - node.cost - count(decoded.blockers)
    summary = solve_relaxation(relaxation, problem, decoded, slot, budget)
    f_budget = budget - extra_moves(summary)
    if f_budget >= 0:
        graph.counters.expanded += 1
        node.f, node.f_budget = state.to_beat - 1 - f_budget, min(f_budget, MAX_F_BUDGET)
        key, last = key_at(graph, parent), _last_move(graph, parent)
        generate_successors(buffer, problem, decoded, parent, key, summary, f_budget, last)


@inline
def _last_move(graph: Graph, index: int) -> LastMove:
    node = graph.nodes[unsigned(index)]
    if node.parent == NO_NODE:
        return LastMove(0, 0, 0, 0)
    before, after = key_at(graph, widen(node.parent)), key_at(graph, index)
    move = widen(node.move) | node.cost - graph.nodes[unsigned(node.parent)].cost << COST_SHIFT
    uncovered = uncovered_between(graph.problem, before, after)
    return last_move(graph.problem, before, after, move, uncovered)


@inline
def _insert_successors(graph: Graph, state: AStar) -> None:
    """Open the buffered successors, except duplicates that are no cheaper than before."""
    successors = state.buffer.successors
    total, state.buffer.total = state.buffer.total, 0
    transposition.reserve(graph, total)
    for at in range(total):
        child = successors[unsigned(at)]
        child.code = code = hash_of((child.held, child.odd, child.off_table))
        prefetch(graph.slots, code & graph.counters.slot_mask)
    for at in range(total):
        transposition.prefetch_match(graph, widen(successors[unsigned(at)].code))
    dominated = NO_NODE
    for at in range(total):
        child = successors[unsigned(at)]
        if child.parent == dominated:
            continue
        key, parent = (child.held, child.odd, child.off_table), graph.nodes[unsigned(child.parent)]
        cost = parent.cost + cost_of(widen(child.move))
        known, slot = transposition.find_hashed(graph, key, widen(child.code))
        if known != NO_NODE:
            if child.only_unparks and graph.nodes[unsigned(known)].cost < parent.cost:
                dominated = widen(child.parent)  # parking that card again reaches it as cheaply
            if graph.nodes[unsigned(known)].cost <= cost:
                continue
            graph.nodes[unsigned(known)].state = SUPERSEDED
        index = transposition.insert(graph, key, widen(child.code), slot)
        node = graph.nodes[unsigned(index)]
        node.parent, node.move, node.cost = child.parent, without_cost(widen(child.move)), cost
        node.f, node.state = max(state.min_f, parent.f + child.f_rise), OPEN
        push_in_order(graph, index, state.order)
