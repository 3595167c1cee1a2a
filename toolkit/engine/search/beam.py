"""Beam search for a short win, with deferred evaluation: a move is ranked before it is made.

A *layer* is the positions of one cost so far. It has a *quota* of evaluations. Each makes the best
candidate move, evaluates the position, and queues those of its moves that rank within a *window* of
the layer's best estimate. The quota grows with the *gap* between that estimate and the admissible
heuristic, so hard deals and openings get more time than easy deals and endings.

A later *pass* goes through the layers again and takes the candidates that are left, so no work is
repeated. This is anytime column search (Vadlamudi et al., 2012). The *least total* is the lowest
estimate of a whole win's cost in any layer. A win far above it has probably missed a better one.
"""

from typing import NamedTuple

from toolkit.engine.bounds.relaxation import Relaxation
from toolkit.engine.eval.distance.network import (
    DistanceNetwork,
    estimate,
    loss_of,
    prepare,
    set_context,
)
from toolkit.engine.eval.network import SCORE_UNIT
from toolkit.engine.jit.decorators import entry, inline
from toolkit.engine.jit.intrinsics import highest, prefetch, unsigned, widen
from toolkit.engine.jit.records import Boxed
from toolkit.engine.position.bitboards import ALL_CARDS
from toolkit.engine.position.board import copy_board, key_of
from toolkit.engine.position.moves import advance, cost_of, list_moves, start
from toolkit.engine.search import beam_queue, transposition
from toolkit.engine.search.beam_queue import BATCH, MAX_LAYER, PRIORITIES, BeamQueue
from toolkit.engine.search.graph import CLOSED, ROOT, BoxedGraph, Graph, add, initialise, unbox
from toolkit.engine.search.limits import EXHAUSTED, NEEDS_MEMORY, at_limit, pauses, resumes
from toolkit.engine.search.transposition import NO_NODE, hash_of

SLOTS_PER_WIDTH = 160
MIN_QUOTA = 6
MOVE_BITS = 32
LOSS_EIGHTHS = 13  # a move's estimated loss counts 13/8 times
# The rest are scores. A layer's quota is width * (gap + EXTRA_GAP) / USUAL_GAP + MIN_QUOTA.
EXTRA_GAP, USUAL_GAP, MAX_GAP = 20, 8 * SCORE_UNIT, 20 * SCORE_UNIT
FIRST_WINDOW, WINDOW_GROWTH = 8 * SCORE_UNIT, 6
BEYOND_WINDOW = 10  # moves so far outside it are queued too, for a later pass
BUCKET_PENALTY = 7  # added each time that a position's diversity bucket doubles
RARE_MOVES = 24  # a position so far inside the window also tries the moves that streamlining skips


class Beam(NamedTuple):
    width: int
    per_bucket: int  # positions in a diversity bucket; else reversible moves would fill the layer
    streamlined: bool  # whether every card goes home at once
    margin: int = 6 * SCORE_UNIT  # by which an estimate may exceed the cost to beat
    is_later_pass: bool = False  # of the beam before, which must be streamlined alike


@entry
def find_short_win(
    boxed: BoxedGraph,
    queues: Boxed[BeamQueue],
    networks: Boxed[DistanceNetwork],
    relaxations: Boxed[Relaxation],
    beam: Beam,
    to_beat: int,
) -> int:
    """The node of a win that costs less than `to_beat`, or EXHAUSTED if the beam finds none."""
    graph, queue, network = unbox(boxed), queues[0], networks[0]
    if not resumes(graph.counters):
        if not beam.is_later_pass:
            start(graph.problem, graph.board, False, beam.streamlined)
            initialise(graph, 1, SLOTS_PER_WIDTH * beam.width)
            prepare(network, graph.problem)
            beam_queue.reset(queue, beam.width)
            queue.least_total = PRIORITIES
        beam_queue.enter_layer(queue, 0)
        queue.quota, queue.best, queue.window = beam.width, PRIORITIES, FIRST_WINDOW
        queue.gap = 0
    while not at_limit(graph.counters):
        if pauses(graph.counters, len(graph.nodes)):
            return NEEDS_MEMORY
        left = to_beat - 1 - queue.layer
        most = SCORE_UNIT * left + beam.margin
        taken = _make_batch(graph, queue, most) if queue.saved else 1  # the root comes alone
        if not taken:
            if queue.layer >= min(queue.last_layer, to_beat - 1, MAX_LAYER):
                break
            _next_layer(queue, beam.width)
        for at in range(taken):
            index, bucket = _admit(graph, queue, at, beam.per_bucket) if queue.saved else (ROOT, 1)
            if index != NO_NODE:
                if graph.board.home == ALL_CARDS:
                    return index
                _evaluate(graph, queue, network, relaxations[0], beam, index, bucket, left)
    return EXHAUSTED


@inline
def _evaluate(
    graph: Graph,
    queue: BeamQueue,
    network: DistanceNetwork,
    relaxation: Relaxation,
    beam: Beam,
    index: int,
    bucket: int,
    left: int,
) -> None:
    """Estimate the node that is on the graph's board, and queue its moves if it ranks well."""
    queue.quota -= 1
    node = graph.nodes[unsigned(index)]
    node.h, node.estimate = estimate(network, relaxation.stubs, graph.problem, graph.board)
    if node.estimate < queue.best:
        queue.best, queue.gap = node.estimate, max(node.estimate - SCORE_UNIT * node.h, 0)
    score = node.estimate + BUCKET_PENALTY * highest(bucket)
    limit = min(SCORE_UNIT * left + beam.margin, queue.best + queue.window)
    if index == ROOT or (node.h <= left and score <= limit):
        _push_moves(graph, queue, network, index, score, limit)


@inline
def _next_layer(queue: BeamQueue, width: int) -> None:
    """The window is a little wider than the range of estimates that the last quota covered."""
    if queue.quota == 0:
        queue.window = max(queue.min_priority - queue.best, 0)
    queue.window += WINDOW_GROWTH
    queue.least_total = min(queue.least_total, SCORE_UNIT * queue.layer + queue.best)
    gap = min(queue.gap + EXTRA_GAP, MAX_GAP)
    queue.quota, queue.best = width * gap // USUAL_GAP + MIN_QUOTA, PRIORITIES
    beam_queue.enter_layer(queue, queue.layer + 1)


@inline
def _make_batch(graph: Graph, queue: BeamQueue, limit: int) -> int:
    """Make the layer's next few candidates within a limit, as the graph's `children`. Count them.

    Each step prefetches for the next, as a wide beam's tables are far larger than the caches."""
    most = min(BATCH, queue.quota, graph.counters.max_expanded - graph.counters.expanded)
    taken = beam_queue.pop_batch(queue, most, limit)
    transposition.reserve(graph, taken)
    for at in range(taken):
        candidate, child = queue.batch[unsigned(at)], graph.children[unsigned(at)]
        beam_queue.load_parent(queue, graph, candidate, child)
        advance(graph.problem, child, widen(candidate.move))
        queue.codes[unsigned(at)] = code = hash_of(key_of(child))
        prefetch(graph.slots, code & graph.counters.slot_mask)
    for at in range(taken):
        transposition.prefetch_match(graph, queue.codes[unsigned(at)])
    return taken


@inline
def _admit(graph: Graph, queue: BeamQueue, at: int, per_bucket: int) -> tuple[int, int]:
    """Put one of the batch on the graph's board. Return its new node, or NO_NODE if the position
    was reached as cheaply or its diversity bucket is full; and the size of that bucket."""
    beam_queue.prefetch_ahead(queue)
    candidate, child = queue.batch[unsigned(at)], graph.children[unsigned(at)]
    known, slot = transposition.find_hashed(graph, key_of(child), queue.codes[unsigned(at)])
    if known != NO_NODE and graph.nodes[unsigned(known)].cost <= queue.layer:
        return NO_NODE, 0
    index, bucket = NO_NODE, beam_queue.join_bucket(queue, child)
    if bucket <= per_bucket:
        copy_board(graph.board, child)
        index = add(graph, child, slot, widen(candidate.parent), widen(candidate.move), queue.layer)
    return index, bucket


@inline
def _push_moves(
    graph: Graph, queue: BeamQueue, network: DistanceNetwork, index: int, score: int, limit: int
) -> None:
    graph.nodes[unsigned(index)].state = CLOSED
    graph.counters.expanded += 1
    beam_queue.save_board(queue, graph.board, index)
    set_context(network)
    kept = 0
    # Two passes, so that no branch depends on the network's output.
    for at in range(list_beam_moves(graph, limit - score >= RARE_MOVES)):
        move = graph.moves[at]
        priority = score + (LOSS_EIGHTHS * max(loss_of(network, graph.board, move), 0) >> 3)
        graph.moves[unsigned(kept)] = priority << MOVE_BITS | move
        kept += priority <= limit + BEYOND_WINDOW
    for at in range(kept):
        priority, move = graph.moves[at] >> MOVE_BITS, graph.moves[at] & (1 << MOVE_BITS) - 1
        beam_queue.push(queue, index, move, priority - SCORE_UNIT * cost_of(move))


@inline
def list_beam_moves(graph: Graph, with_rare: bool) -> int:
    """Fill the graph's `moves`. `Beam.streamlined` only decides which cards go home, not these."""
    problem = graph.problem
    streamlined, problem.streamlined = problem.streamlined, not with_rare
    total = list_moves(problem, graph.board, graph.moves)
    problem.streamlined = streamlined
    return total
