"""The beam's open list, which holds *candidates*: moves that have not been made yet.

A candidate waits in the layer of the cost that it leads to, ordered by an estimate of the cost that
would remain. Candidates and their parents' boards are in ring buffers, sized by the beam's width.
The candidates that a layer has not taken stay, for a later pass.
"""

from toolkit.engine.jit.decorators import inline
from toolkit.engine.jit.intrinsics import highest, prefetch, prefetch_record, unsigned, widen
from toolkit.engine.jit.records import Int16, Int32, Record, UInt16, Vector, sized
from toolkit.engine.position.board import Board, copy_board, restore
from toolkit.engine.position.layouts import MAX_CELLS
from toolkit.engine.position.moves import cost_of, without_cost
from toolkit.engine.search.graph import Graph
from toolkit.engine.search.transposition import hash_of, key_at

PRIORITIES = 2048
MAX_LAYER = 255
LAYERS = MAX_LAYER + MAX_CELLS + 2  # a move may lead so far beyond it
BATCH = 16
MAX_CANDIDATES, MAX_BOARDS, MAX_BUCKETS = 1 << 21, 1 << 15, 1 << 16
CANDIDATES_PER_BOARD, BUCKETS_PER_BOARD = 64, 4
FEWEST_BOARDS = 2048  # enough for a narrow beam's later passes
COUNT_BITS = 16
LAST_FIRST = 1 << 30  # leaves a search as many numbers within 32 bits


class Candidate(Record):
    link: Int32  # the number of the next candidate of the same priority
    parent: Int32
    move: Int16
    board: UInt16  # where the parent's board was saved


class BeamQueue(Record):
    boards: Vector[Board] = sized(MAX_BOARDS)
    candidates: Vector[Candidate] = sized(MAX_CANDIDATES)
    heads: Vector[Vector[Int32]] = sized(LAYERS, PRIORITIES)  # the latest candidate of each
    buckets: Vector[Int32] = sized(MAX_BUCKETS)  # the layer that last used each, and its count
    batch: Vector[Candidate] = sized(BATCH)  # those that are being made
    codes: Vector[int] = sized(BATCH)  # the hashes of their positions
    ahead: int  # the candidate that was last prefetched
    saved: int  # boards so far
    pushed: int  # the next candidate's number
    first: int  # this search's first; a head with a lower one is of an earlier search
    board_mask: int
    candidate_mask: int
    bucket_mask: int
    layer: int
    last_layer: int  # that has a candidate
    min_priority: int  # of this layer's candidates
    quota: int  # these five are described in `beam`
    best: int
    gap: int
    window: int
    least_total: int


@inline
def reset(queue: BeamQueue, width: int) -> None:
    boards = max(4 << highest(width), FEWEST_BOARDS)
    queue.board_mask = min(boards, MAX_BOARDS) - 1
    queue.candidate_mask = min(boards * CANDIDATES_PER_BOARD, MAX_CANDIDATES) - 1
    queue.bucket_mask = min(boards * BUCKETS_PER_BOARD, MAX_BUCKETS) - 1
    queue.saved = queue.last_layer = 0
    # Numbers go on from search to search, so the heads are seldom cleared. Each starts at slot 0.
    queue.pushed = queue.first = (queue.pushed | MAX_CANDIDATES - 1) + 1
    if queue.first > LAST_FIRST:
        queue.pushed = queue.first = MAX_CANDIDATES
        for layer in range(LAYERS):
            for priority in range(PRIORITIES):
                queue.heads[unsigned(layer), unsigned(priority)] = 0


@inline
def enter_layer(queue: BeamQueue, layer: int) -> None:
    """Each pass starts with empty diversity buckets."""
    queue.layer, queue.min_priority = layer, 0
    if layer == 0:
        for bucket in range(queue.bucket_mask + 1):
            queue.buckets[unsigned(bucket)] = 0


@inline
def save_board(queue: BeamQueue, board: Board, node: int) -> None:
    """Save a node's board for the candidates that are pushed next."""
    queue.saved += 1
    saved = queue.boards[unsigned(queue.saved & queue.board_mask)]
    copy_board(saved, board)
    saved.node = node


@inline
def push(queue: BeamQueue, node: int, move: int, priority: int) -> None:
    layer, priority = queue.layer + cost_of(move), min(max(priority, 0), PRIORITIES - 1)
    heads = queue.heads[unsigned(layer)]
    new = queue.candidates[unsigned(queue.pushed & queue.candidate_mask)]
    new.link, new.parent, new.move = heads[unsigned(priority)], node, without_cost(move)
    new.board = queue.saved & queue.board_mask
    heads[unsigned(priority)] = queue.pushed
    queue.pushed += 1
    queue.last_layer = max(queue.last_layer, layer)
    queue.min_priority = min(queue.min_priority, priority if layer == queue.layer else PRIORITIES)


@inline
def pop_batch(queue: BeamQueue, most: int, limit: int) -> int:
    """Fill `batch` with the layer's best candidates within a limit, and count them. Overwritten
    ones are skipped."""
    heads, taken = queue.heads[unsigned(queue.layer)], 0
    oldest = max(queue.pushed - queue.candidate_mask, queue.first)
    priority = queue.min_priority
    while taken < most and priority <= min(limit, PRIORITIES - 1):
        number = widen(heads[unsigned(priority)])
        if number < oldest:
            priority += 1
            continue
        queue.batch[unsigned(taken)] = queue.candidates[unsigned(number & queue.candidate_mask)]
        candidate, queue.min_priority = queue.batch[unsigned(taken)], priority
        heads[unsigned(priority)] = queue.ahead = candidate.link
        prefetch_record(queue.boards, candidate.board)
        taken += 1
    prefetch(queue.candidates, queue.ahead & queue.candidate_mask)
    return taken


@inline
def prefetch_ahead(queue: BeamQueue) -> None:
    """Follow one more link of the list that the next batch comes from."""
    queue.ahead = queue.candidates[unsigned(queue.ahead & queue.candidate_mask)].link
    prefetch(queue.candidates, queue.ahead & queue.candidate_mask)


@inline
def load_parent(queue: BeamQueue, graph: Graph, candidate: Candidate, board: Board) -> None:
    """Put the position of a candidate's parent on a board."""
    saved = queue.boards[candidate.board]
    if saved.node == candidate.parent:
        copy_board(board, saved)
    else:
        restore(graph.problem, board, key_at(graph, widen(candidate.parent)))


@inline
def join_bucket(queue: BeamQueue, board: Board) -> int:
    """Add a board to its diversity bucket (same layer, stubs and foundations). Return the size."""
    kind = hash_of((board.stacked | board.cells | board.odd, board.home, 0))
    bucket, empty = unsigned(kind & queue.bucket_mask), queue.layer << COUNT_BITS
    queue.buckets[bucket] = joined = max(queue.buckets[bucket], empty) + 1
    return widen(joined - empty)
