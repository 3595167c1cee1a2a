"""What the networks see of a position. Each feature selects a row of weights."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np
from numba.extending import overload

from toolkit.engine.board import break_cards, floor_cards, pile, stub_of
from toolkit.engine.cardsets import CLUBS, riders_of
from toolkit.engine.intrinsics import (
    LANES,
    SumsType,
    add_row,
    count,
    grade_lanes,
    highest,
    lanes_equal,
    lowest,
    unsigned,
    widen,
)
from toolkit.engine.jit import Array, Record, inline, record_type
from toolkit.engine.layouts import COLUMNS, MAX_CELLS, NO_CARD, RANKS, SUITS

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
    GUIDE_ROWS,
) = accumulate(_SIZES, initial=0)

# What `note_position` leaves for the features that follow it, and their scratch space.
MARKS = record_type(
    ("burial", np.uint8, LANES),
    ("standing", np.uint8, LANES),
    ("outlet", np.uint8, LANES),
    ("piles", np.int64, COLUMNS),
    ("stubs", np.uint64, COLUMNS),
)

# Looked up, since LLVM would turn min() into a branch that cannot be predicted.
_LENGTH = np.minimum(np.arange(RANKS + 1), LENGTHS - 1).astype(np.uint8)
_BLOCKERS = np.minimum(np.arange(RANKS + 1), 2).astype(np.uint8)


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
def note_position(total: Any, table: Array, puzzle: Record, board: Record, marks: Record) -> Any:
    """The features that every network has, beside those of the stubs."""
    burial = marks.burial
    grade_lanes(burial, board.depth, board.column, DEEPEST, COLUMNS - 1)
    breaks = break_cards(board)
    for column in range(COLUMNS):
        marks.stubs[column] = stub = stub_of(puzzle, breaks, column)
        marks.piles[column] = cards = pile(board, column)
        stub_cards = puzzle.stub_cards[stub]
        run = cards & ~stub_cards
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

    free = puzzle.cells - count(board.cells)
    return note(total, table, ROOM + free * ROOMS + COLUMNS - count(floor_cards(board)))


@inline
def note_mobility(total: Any, table: Array, puzzle: Record, board: Record, marks: Record) -> Any:
    """A guide's cheap stand-in for `note_prospects`."""
    breaks, burial = break_cards(board), marks.burial
    for base_depth in range(NEAR):
        riders = breaks & riders_of(lanes_equal(burial, base_depth), puzzle.by_suit)
        for depth in range(NEAR):
            movable = count(riders & lanes_equal(burial, depth)) & (FEW - 1)
            total = note(total, table, MOBILITY + (base_depth * NEAR + depth) * FEW + movable)
    return total
