"""A tiny integer network that scores positions: lower is nearer to a win.

Each feature of a position selects a row of weights. The rows are summed into hidden units, which
are rectified and weighed. Scores only order a search, so no verdict or proof rests on them.
`scripts/fit_networks.py` fits the weights.
"""

from collections.abc import Callable
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numba.extending import overload

from toolkit.engine.board import (
    STUBS,
    STUBS_PER_COLUMN,
    break_cards,
    floor_cards,
    pile,
    stub_of,
)
from toolkit.engine.cardsets import CLUBS, riders_of
from toolkit.engine.intrinsics import (
    LANES,
    UNITS,
    SumsType,
    add_row,
    count,
    grade_lanes,
    highest,
    lanes_equal,
    load_row,
    lowest,
    rectified_dot,
    store_row,
    unsigned,
    widen,
)
from toolkit.engine.jit import Array, Boxed, Record, aligned_zeros, inline, kernel, record_type
from toolkit.engine.layouts import COLUMNS, MAX_CELLS, NO_CARD, RANKS, SUITS

WEIGHTS_FOLDER = Path(__file__).with_name("weights")

# A score is in 1/SCORE_UNIT of what the network was fitted to.
SCORE_UNIT = 16
OUTPUT_SHIFT = 13

RANK_OR_NONE = RANKS + 1
LENGTHS = 8
DEEPEST = 6
OFF_TABLE = DEEPEST + 1
BURIALS = OFF_TABLE + 1
NEAR = 3
FEW = 8
ROOMS = MAX_CELLS + 1

_SIZES = (
    1,  # OUTPUT: the weights of the hidden units
    1,  # ZERO
    RANKS * RANKS * 3,  # PAIR: a card, one beneath it, and how their suits relate
    RANKS * RANK_OR_NONE * 3,  # COVER: a card, the lowest beneath it, and how it lies
    2 * RANK_OR_NONE * LENGTHS,  # RUN: whether it is on a stub, its head and its length
    RANK_OR_NONE * RANK_OR_NONE * 3,  # OVER: the lowest card beneath a run, its tail, its blockers
    2 * BURIALS * LENGTHS,  # EXIT: how deep the nearest base for a run is, and its length
    RANKS * BURIALS,  # CELL: how far a parked card is from home, and from a base
    RANKS,  # CELL_RANK
    RANK_OR_NONE * BURIALS,  # FOUNDATION: its height, and how deep its next card is
    BURIALS**3,  # SEQUEL: how deep a suit's next three cards are
    NEAR * NEAR * FEW,  # MOBILITY: the breaks at one depth that have a base at another
    ROOMS * ROOMS,  # ROOM: empty cells and empty columns
)
(
    OUTPUT,
    ZERO,
    PAIR,
    COVER,
    RUN,
    OVER,
    EXIT,
    CELL,
    CELL_RANK,
    FOUNDATION,
    SEQUEL,
    MOBILITY,
    ROOM,
    ROWS,
) = accumulate(_SIZES, initial=0)

# Looked up, since LLVM would turn min() into a branch that cannot be predicted.
_LENGTH = np.minimum(np.arange(RANKS + 1), LENGTHS - 1).astype(np.uint8)
_BLOCKERS = np.minimum(np.arange(RANKS + 1), 2).astype(np.uint8)

NETWORK = record_type(
    ("rows", np.int16, (ROWS, UNITS)),
    ("stub_sums", np.int16, (STUBS, UNITS)),  # summed once a deal
    ("burial", np.uint8, LANES),  # of the position being scored
)


@cache
def stored_weights(name: str) -> Array:
    return np.asarray(np.load(WEIGHTS_FOLDER / f"{name}.npy"))


def new_network(weights: Array) -> Boxed:
    network = aligned_zeros(1, NETWORK)
    network["rows"] = weights
    return network


def note(total: Any, table: Array, row: int) -> Any:
    """Add a feature's row to the sums. For fitting, `total` may be a count: then list the row."""
    raise NotImplementedError("only compiled code calls this")


@overload(note, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
def _note(total, table, row) -> Callable[..., Any]:  # type: ignore[no-untyped-def]
    def list_row(total, table, row):  # type: ignore[no-untyped-def]
        table[total] = row
        return total + 1

    if isinstance(total, SumsType):
        return lambda total, table, row: add_row(total, table, row)
    return list_row


@inline
def _rank(card: int) -> int:
    """From 0; RANKS for NO_CARD."""
    return card >> 2


@inline
def _lowest_rank(cards: int) -> int:
    return _rank(lowest(cards | 1 << NO_CARD))


@inline
def note_stub_cards(total: Any, table: Array, puzzle: Record, cards: int) -> Any:
    breaks = break_cards(puzzle.start)
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        beneath = puzzle.beneath[card]
        manner = 2 if puzzle.blocking >> card & 1 else breaks >> card & 1
        cover = _rank(card) * RANK_OR_NONE + _lowest_rank(beneath)
        total = note(total, table, COVER + cover * 3 + manner)
        while beneath:
            other = lowest(beneath)
            beneath &= beneath - 1
            suits = count((card ^ other) & 3)  # 0 the same, 1 other colour, 2 the same colour
            total = note(total, table, PAIR + (_rank(card) * RANKS + _rank(other)) * 3 + suits)
    return total


@inline
def _nearest_base(puzzle: Record, burial: Array, card: int) -> int:
    above = (card + SUITS) & (LANES - 1)
    first, second = (above, above) if puzzle.by_suit else (above ^ 1, above ^ 2)
    return widen(min(burial[unsigned(first)], burial[unsigned(second)]))


@inline
def note_position(total: Any, table: Array, puzzle: Record, board: Record, burial: Array) -> Any:
    """Every feature but those of the stubs."""
    grade_lanes(burial, board.depth, board.column, DEEPEST, COLUMNS - 1)
    breaks = break_cards(board)
    for column in range(COLUMNS):
        stub = stub_of(puzzle, breaks, column)
        stub_cards = puzzle.stub_cards[stub]
        run = pile(board, column) & ~stub_cards
        head = min(widen(puzzle.stub_top[stub]), NO_CARD if stub_cards or not run else highest(run))
        length = widen(_LENGTH[unsigned(count(run))])
        on_stub = stub_cards != 0
        blockers = widen(_BLOCKERS[unsigned(count(run & puzzle.stub_blocks[stub]))])
        over = _lowest_rank(stub_cards) * RANK_OR_NONE + _lowest_rank(run)
        exit_ = on_stub * BURIALS + _nearest_base(puzzle, burial, head)
        total = note(total, table, RUN + (on_stub * RANK_OR_NONE + _rank(head)) * LENGTHS + length)
        total = note(total, table, OVER + over * 3 + blockers)
        total = note(total, table, EXIT + exit_ * LENGTHS + length)

    for suit in range(SUITS):
        height = count(board.home & CLUBS << suit)
        card = SUITS * height + suit
        first = widen(burial[card])
        sequel = (first * BURIALS + burial[card + SUITS]) * BURIALS + burial[card + 2 * SUITS]
        total = note(total, table, FOUNDATION + height * BURIALS + first)
        total = note(total, table, SEQUEL + sequel)

    cards = board.cells
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        wait = _rank(card) - count(board.home & CLUBS << (card & 3))
        total = note(total, table, CELL + wait * BURIALS + _nearest_base(puzzle, burial, card))
        total = note(total, table, CELL_RANK + _rank(card))

    for base_depth in range(NEAR):
        riders = breaks & riders_of(lanes_equal(burial, base_depth), puzzle.by_suit)
        for depth in range(NEAR):
            movable = count(riders & lanes_equal(burial, depth)) & (FEW - 1)
            total = note(total, table, MOBILITY + (base_depth * NEAR + depth) * FEW + movable)

    free = puzzle.cells - count(board.cells)
    return note(total, table, ROOM + free * ROOMS + COLUMNS - count(floor_cards(board)))


@kernel
def prepare(network: Record, puzzle: Record) -> None:
    """Sum the rows of each stub of a new starting position."""
    breaks = break_cards(puzzle.start)
    for column in range(COLUMNS):
        sums = load_row(network.rows, ZERO)
        done = 0
        for stub in range(STUBS_PER_COLUMN * column, widen(stub_of(puzzle, breaks, column)) + 1):
            sums = note_stub_cards(sums, network.rows, puzzle, puzzle.stub_cards[stub] & ~done)
            done = puzzle.stub_cards[stub]
            store_row(network.stub_sums, stub, sums)


@kernel
def score(network: Record, puzzle: Record, board: Record) -> int:
    sums = load_row(network.rows, ZERO)
    breaks = break_cards(board)
    for column in range(COLUMNS):
        sums = add_row(sums, network.stub_sums, stub_of(puzzle, breaks, column))
    sums = note_position(sums, network.rows, puzzle, board, network.burial)
    return rectified_dot(sums, network.rows, OUTPUT) >> OUTPUT_SHIFT
