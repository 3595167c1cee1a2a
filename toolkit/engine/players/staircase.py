"""A simulated player's game, and an up-down staircase of games on a ladder of players.

A player is a best-first search with a noisy evaluation. After `lookahead` expansions it commits to
the best node and never goes back. It loses when it has nothing new to expand, or runs out of
patience. The staircase (Levitt, 1971) finds the player that wins half of its games.
"""

from toolkit.engine.eval.network import prepare
from toolkit.engine.jit.decorators import entry, inline, kernel
from toolkit.engine.jit.intrinsics import unsigned, widen
from toolkit.engine.jit.records import Array, Boxed, Record, Vector, sized
from toolkit.engine.players.state_cache import (
    CAPACITY,
    NO_FINISH,
    UNEXPLORED,
    StateCache,
    explore,
    reset_cache,
    scramble,
)
from toolkit.engine.position.moves import MAX_MOVES


class Player(Record):
    noise: int  # scores are misjudged by up to this much; one move is SCORE_UNIT
    lookahead: int  # the expansions before each commitment
    patience: int  # the expansions in all, with the moves of the greedy finish


# A game ends after so many successors, so that any game fits in the cache.
MAX_GENERATED = CAPACITY // 2
DEPTH_PENALTY = 4
LOST = -1
# An entry of the player's heap is one integer: its priority, its depth, and its state.
INDEX_BITS, DEPTH_BITS, FRACTION_BITS = 20, 12, 12
assert CAPACITY <= 1 << INDEX_BITS


class Games(StateCache):
    heap: Vector[int] = sized(MAX_GENERATED + MAX_MOVES)  # the player's open list


@entry
def begin_games(boxed: Boxed[Games]) -> int:
    """Get ready for a new starting position, and return its score."""
    games = boxed[0]
    prepare(games.evaluator, games.problem)
    reset_cache(games)
    return widen(games.nodes[0].score)


@entry
def climb(
    boxed: Boxed[Games], ladder: Array, strides: Array, rungs: Array, tries: Array, first: int
) -> None:
    """Play a game for each stride, starting at `rungs[0]` and filling in the rest: that many rungs
    up after a loss, or down after a win. Record the expansions of each win, or LOST.

    Games are numbered from `first`. On one layout their numbers must differ, and be below 2**15.
    """
    cache = boxed[0]
    for game in range(len(strides)):
        if max(cache.successor_count, cache.counters.nodes) + MAX_GENERATED + MAX_MOVES >= CAPACITY:
            reset_cache(cache)
        tries[game] = _play(cache, ladder[rungs[game]], first + game)
        following = rungs[game] + (strides[game] if tries[game] == LOST else -strides[game])
        rungs[game + 1] = min(max(following, 0), len(ladder) - 1)


@kernel
def _play(cache: Games, player: Player, game: int) -> int:
    heap, until_commitment = cache.heap, player.lookahead
    index = depth = queued = generated = 0
    cache.nodes[0].last_game = game
    for tries in range(player.patience):
        state = cache.nodes[unsigned(index)]
        if state.first_successor == UNEXPLORED:
            explore(cache, index)
        if state.finish != NO_FINISH:
            return widen(tries + state.finish if tries + state.finish <= player.patience else LOST)
        depth = min(depth + 1, (1 << DEPTH_BITS) - 1)
        end = _append_successors(cache, index, depth, queued, player.noise, game)
        generated += state.successors
        if not end or generated > MAX_GENERATED:
            break
        until_commitment -= 1
        if until_commitment:
            best, queued = _take_best(heap, queued, end), end - 1
        else:  # the others are forgotten, so they need no place in the heap
            best = widen(heap[0])
            for at in range(queued, end):
                best = min(best, heap[unsigned(at)])
            until_commitment, queued = player.lookahead, 0
        index, depth = best & (1 << INDEX_BITS) - 1, best >> INDEX_BITS & (1 << DEPTH_BITS) - 1
    return LOST


@inline
def _append_successors(
    cache: Games, parent: int, depth: int, end: int, noise: int, game: int
) -> int:
    """Put those that this game has not met after the heap's entries. Return the new end."""
    state, seed = cache.nodes[unsigned(parent)], scramble(game + 1) | 1
    for at in range(state.first_successor, state.first_successor + state.successors):
        index = widen(cache.successors[unsigned(at)])
        child = cache.nodes[unsigned(index)]
        error = (scramble(widen(child.noise_key) * seed) & 0xFFFF) * noise
        priority = (child.score + DEPTH_PENALTY * depth << FRACTION_BITS) + (error >> 4)
        cache.heap[unsigned(end)] = (priority << DEPTH_BITS | depth) << INDEX_BITS | index
        end += child.last_game != game
        child.last_game = game
    return end


@inline
def _push(heap: Array, at: int, value: int) -> None:
    while at and heap[unsigned(at - 1 >> 1)] > value:
        heap[unsigned(at)] = heap[unsigned(at - 1 >> 1)]
        at = at - 1 >> 1
    heap[unsigned(at)] = value


@inline
def _take_best(heap: Array, size: int, end: int) -> int:
    """Remove the least value from a binary heap and the new values after it, and push the rest.
    The least is often a new one, which then never enters the heap."""
    left, best = end - 1, widen(heap[unsigned(end - 1)])
    for at in range(size, left):
        value = heap[unsigned(at)]
        _push(heap, at, max(value, best))
        best = min(value, best)
    least, at = widen(heap[0]), 0
    if not left or best < least:
        return best
    while 2 * at + 1 < left:
        lower = 2 * at + 1
        lower += heap[unsigned(lower + 1)] < heap[unsigned(lower)] and lower + 1 < left
        heap[unsigned(at)], at = heap[unsigned(lower)], lower
    _push(heap, at, best)
    return least
