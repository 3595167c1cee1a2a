"""Caches evaluated and expanded states across games on one deal. Results do not depend on it."""

from toolkit.engine.eval.network import Network, evaluate
from toolkit.engine.jit.decorators import inline, kernel
from toolkit.engine.jit.intrinsics import count, lanes_equal, lowest, prefetch, unsigned, widen
from toolkit.engine.jit.records import Int16, Int32, Record, UInt32, Vector, sized
from toolkit.engine.position.bitboards import ALL_CARDS, next_home
from toolkit.engine.position.board import (
    Board,
    Problem,
    column_of,
    copy_board,
    depth_of,
    key_of,
    lift,
    restore,
)
from toolkit.engine.position.moves import MAX_MOVES, NO_MOVE, advance, list_moves, start
from toolkit.engine.search import transposition
from toolkit.engine.search.transposition import NO_NODE, Keyed, TableCounters, hash_of, key_at

CAPACITY = 1 << 20
FIRST_SLOTS = 1 << 15
RECENT = 256
OPEN_GAME_SPACE = 11  # columns and cells
UNEXPLORED, NO_FINISH = -1, -1


class _State(Keyed):
    first_successor: Int32  # in `StateCache.successors`, or UNEXPLORED
    successors: Int16
    finish: Int16  # the moves of a greedy finish from here, or NO_FINISH
    noise_key: UInt32  # with a game's seed, this decides how the player misjudges the state
    score: Int16  # lower is better
    last_game: Int16  # that generated it


class StateCache(Record):
    evaluator: Network
    problem: Problem
    board: Board
    children: Vector[Board] = sized(MAX_MOVES)
    recent: Vector[Board] = sized(RECENT)  # of the newest states, which are likely to be next
    counters: TableCounters
    successor_count: int
    moves: Vector[int] = sized(MAX_MOVES)
    codes: Vector[int] = sized(MAX_MOVES)  # the hashes of the children
    slots: Vector[UInt32] = sized(4 * CAPACITY)
    nodes: Vector[_State] = sized(CAPACITY)
    successors: Vector[Int32] = sized(CAPACITY)


@kernel
def reset_cache(cache: StateCache) -> None:
    """Drop every state, and add the starting position as state 0."""
    transposition.clear(cache, FIRST_SLOTS)
    problem, cache.successor_count = cache.problem, 0
    # With plenty of space, the players are streamlined. In a tight game that would lose so many
    # deals that it could not tell them apart.
    is_open = problem.columns + problem.cells >= OPEN_GAME_SPACE
    is_open &= problem.column_starters == ALL_CARDS
    start(problem, cache.board, True, is_open and not problem.by_suit)
    _state_of(cache, cache.board, hash_of(key_of(cache.board)))


@kernel
def explore(cache: StateCache, index: int) -> None:
    """Find a state's greedy finish or, if it has none, its successors."""
    problem, board, child = cache.problem, cache.board, cache.children[0]
    state = cache.nodes[unsigned(index)]
    if index + RECENT >= cache.counters.nodes:
        copy_board(board, cache.recent[unsigned(index % RECENT)])
    else:
        restore(problem, board, key_at(cache, index))
    copy_board(child, board)
    state.first_successor, state.finish = cache.successor_count, _greedy_finish(problem, child)
    total = list_moves(problem, board, cache.moves) if state.finish == NO_FINISH else 0
    state.successors = total
    transposition.reserve(cache, total)
    for move in range(total):
        child = cache.children[unsigned(move)]
        copy_board(child, board)
        advance(problem, child, cache.moves[unsigned(move)])
        cache.codes[unsigned(move)] = code = hash_of(key_of(child))
        prefetch(cache.slots, code & cache.counters.slot_mask)
    for move in range(total):
        known = _state_of(cache, cache.children[unsigned(move)], cache.codes[unsigned(move)])
        cache.successors[unsigned(cache.successor_count + move)] = known
    cache.successor_count += total


@inline
def _greedy_finish(problem: Problem, board: Board) -> int:
    """The moves that win by always uncovering the nearest card that can go home, or NO_FINISH."""
    moves = 0
    while board.home != ALL_CARDS:
        if count(board.cells) == problem.cells:
            return NO_FINISH
        wanted, depth = next_home(board.home), 0
        while not wanted & lanes_equal(board.depth, depth):
            depth += 1
        card = lowest(wanted & lanes_equal(board.depth, depth))
        lift(board, column_of(board, card), min(depth, problem.cells - count(board.cells)))
        advance(problem, board, NO_MOVE)
        if not board.home >> card & 1 and depth_of(board, card) >= depth:
            return NO_FINISH
        moves += 1
    return moves


@inline
def _state_of(cache: StateCache, board: Board, code: int) -> int:
    key = key_of(board)
    index, slot = transposition.find_hashed(cache, key, code)
    if index == NO_NODE:
        index = transposition.insert(cache, key, code, slot)
        state = cache.nodes[unsigned(index)]
        state.first_successor, state.last_game = UNEXPLORED, -1
        copy_board(cache.recent[unsigned(index % RECENT)], board)
        state.score = evaluate(cache.evaluator, cache.problem, board)
        state.noise_key = scramble(scramble(scramble(key[0]) + key[1]) + key[2])
    return widen(index)


@inline
def scramble(value: int) -> int:
    """The players' own hash function. Changing it changes every grade."""
    value = (value ^ value >> 31) * 0x2545F4914F6CDD1D
    return (value ^ value >> 29) * 0x5851F42D4C957F2D >> 16
