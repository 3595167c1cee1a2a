"""The input features of the guide and par networks. Each active feature selects a row of weights.

The simulated players' frozen weights use these rows too. So a feature here must keep its rows and
its meaning: add new ones after them, as `mobility` does.
"""

from typing import Any

from toolkit.engine.jit.decorators import inline
from toolkit.engine.jit.intrinsics import (
    LANES,
    Gives,
    add_feature,
    count,
    each,
    highest,
    instruction,
    lanes_equal,
    lowest,
    unsigned,
    widen,
)
from toolkit.engine.jit.lanes import Lanes
from toolkit.engine.jit.records import Array, Record, UInt8, UInt16, UInt64, Vector, sized
from toolkit.engine.position.bitboards import CLUBS, stackable_on
from toolkit.engine.position.board import IN_CELL, Board, Problem, bottom_cards, break_cards
from toolkit.engine.position.layouts import MAX_CELLS, MAX_COLUMNS, NO_CARD, RANK_COUNT, SUIT_COUNT

RANK_OR_NONE = RANK_COUNT + 1
LENGTHS = 8
DEEPEST = 6  # depths are capped at this
OFF_TABLE = DEEPEST + 1
CAPPED_DEPTHS = OFF_TABLE + 1
NEAR = 3
FEW = 8
SPACES = MAX_CELLS + 1
TOP_CARDS = 3
STUB_HEIGHTS, RUNS = 4, 3
SHAPES = STUB_HEIGHTS * RUNS  # the values of `ColumnInfo.shape`
COLUMN_SLOTS = 64 * MAX_COLUMNS


class Rows:
    """Hands out consecutive blocks of rows of weights."""

    def __init__(self, first: int = 0) -> None:
        self.end = first

    def take(self, size: int) -> int:
        self.end += size
        return self.end - size


_rows = Rows()
OUTPUT = _rows.take(1)  # the weights of the output layer
ZERO = _rows.take(1)
PAIR = _rows.take(RANK_COUNT * RANK_COUNT * 3)  # a card, one beneath it, how their suits relate
COVER = _rows.take(RANK_COUNT * RANK_OR_NONE * 3)  # a card, the lowest beneath it, how it lies
RUN = _rows.take(2 * RANK_OR_NONE * LENGTHS)  # whether it is on a stub, its head, its length
OVER = _rows.take(RANK_OR_NONE**2 * 3)  # the lowest card beneath a run, its tail, its blockers
EXIT = _rows.take(2 * CAPPED_DEPTHS * LENGTHS)  # the depth of a run's nearest base, its length
CELL = _rows.take(RANK_COUNT * CAPPED_DEPTHS)  # how far a parked card is from home and from a base
CELL_RANK = _rows.take(RANK_COUNT)
FOUNDATION = _rows.take(RANK_OR_NONE * CAPPED_DEPTHS)  # its height, the depth of its next card
NEXT_THREE = _rows.take(CAPPED_DEPTHS**3)  # the depths of a suit's next three cards
MOBILITY = _rows.take(NEAR * NEAR * FEW)  # the breaks at one depth that have a base at another
SPACE = _rows.take(SPACES * SPACES)  # empty cells and empty columns
GUIDE_ROWS = _rows.end


class ColumnInfo(Record):
    """What the features of the whole position need to know of one column."""

    misplaced: int  # the cards that lie above one of a lower rank
    exit: UInt16  # its EXIT row if a base is exposed
    head: UInt8  # of its run
    shape: UInt8  # the lengths of its stub and its run
    last: Vector[UInt8] = sized(TOP_CARDS)  # the top cards of its stub


class FeatureScratch(Record):
    capped: Vector[UInt8] = sized(LANES)  # each card's depth, or OFF_TABLE
    nearest: Vector[UInt8] = sized(LANES)  # the same of its nearest base
    status: Vector[UInt8] = sized(LANES)  # these two are described in `mobility`
    mobility: Vector[UInt8] = sized(LANES)
    slots: Vector[UInt64] = sized(MAX_COLUMNS)  # where each column is in `infos`
    infos: Vector[ColumnInfo] = sized(COLUMN_SLOTS)


@inline
def _rank(card: int) -> int:
    """From 0; RANK_COUNT for NO_CARD."""
    return card >> 2


@inline
def lowest_rank(cards: int) -> int:
    return _rank(lowest(cards | 1 << NO_CARD))


@inline
def add_stub_features(acc: Any, table: Array, problem: Problem, cards: int) -> Any:
    breaks = break_cards(problem.start)
    for card in each(cards):
        beneath = problem.beneath[card]
        placement = 2 if problem.blocking >> card & 1 else breaks >> card & 1
        cover = _rank(card) * RANK_OR_NONE + lowest_rank(beneath)
        acc = add_feature(acc, table, COVER + cover * 3 + placement)
        for other in each(beneath):
            suits = count((card ^ other) & 3)  # 0 the same, 1 other colour, 2 the same colour
            acc = add_feature(
                acc, table, PAIR + (_rank(card) * RANK_COUNT + _rank(other)) * 3 + suits
            )
    return acc


@instruction(Gives.NOTHING)
def _cap_depths(
    builder: Any, capped: Any, nearest: Any, depths: Any, columns: Any, by_suit: Any
) -> None:
    """Fill the first two, which are those of a `FeatureScratch`."""
    depth, column = Lanes.at(builder, depths), Lanes.at(builder, columns)
    own = (column < IN_CELL).pick(depth.at_most(DEEPEST), OFF_TABLE)
    own.store(capped, 0)
    higher = own.of_card(lambda card: card + SUIT_COUNT, OFF_TABLE)
    by_colour = higher.of_card(lambda card: card ^ 1).at_most(higher.of_card(lambda card: card ^ 2))
    Lanes(builder, by_suit).pick(higher, by_colour).store(nearest, 0)


@inline
def add_run_features(
    acc: Any, table: Array, problem: Problem, stub: int, cards: int, info: ColumnInfo
) -> Any:
    """Add the features that depend on one column's cards alone, and fill in its `info`."""
    stub_cards, top = problem.stub_cards[stub], widen(problem.stub_top[stub])
    run, on_stub = cards & ~stub_cards, stub_cards != 0
    head = top if on_stub or not run else highest(run)
    length = min(count(run), LENGTHS - 1)

    info.misplaced = cards & problem.stub_misplaced[stub]
    info.exit = EXIT + on_stub * CAPPED_DEPTHS * LENGTHS + length
    info.head = head
    height = min(max(count(stub_cards) - 1, 0), STUB_HEIGHTS - 1)
    info.shape = height * RUNS + min(length, RUNS - 1)
    for depth in range(TOP_CARDS):
        info.last[depth], top = top, widen(problem.under[unsigned(top)])

    over = lowest_rank(stub_cards) * RANK_OR_NONE + lowest_rank(run)
    acc = add_feature(acc, table, RUN + (on_stub * RANK_OR_NONE + _rank(head)) * LENGTHS + length)
    return add_feature(acc, table, OVER + over * 3 + min(count(run & problem.stub_blocks[stub]), 2))


@inline
def info_of(scratch: FeatureScratch, column: int) -> ColumnInfo:
    return scratch.infos[scratch.slots[column]]


@inline
def add_position_features(
    acc: Any, table: Array, problem: Problem, board: Board, scratch: FeatureScratch
) -> Any:
    """Add the other features that both networks have. Each column's `info` must be filled in."""
    capped, nearest = scratch.capped, scratch.nearest
    _cap_depths(capped, nearest, board.depth, board.column, problem.by_suit)
    for column in range(problem.columns):
        info = info_of(scratch, column)
        acc = add_feature(acc, table, info.exit + nearest[info.head] * LENGTHS)

    for suit in range(SUIT_COUNT):
        height = count(board.home & CLUBS << suit)
        card = SUIT_COUNT * height + suit
        first = widen(capped[card])
        second, third = widen(capped[card + SUIT_COUNT]), widen(capped[card + 2 * SUIT_COUNT])
        depths = (first * CAPPED_DEPTHS + second) * CAPPED_DEPTHS + third
        acc = add_feature(acc, table, FOUNDATION + height * CAPPED_DEPTHS + first)
        acc = add_feature(acc, table, NEXT_THREE + depths)

    for card in each(board.cells):
        wait = _rank(card) - count(board.home & CLUBS << (card & 3))
        acc = add_feature(acc, table, CELL + wait * CAPPED_DEPTHS + nearest[card])
        acc = add_feature(acc, table, CELL_RANK + _rank(card))

    free = problem.cells - count(board.cells)
    empty = min(problem.columns - count(bottom_cards(board)), SPACES - 1)
    return add_feature(acc, table, SPACE + free * SPACES + empty)


@inline
def add_break_mobility(
    acc: Any, table: Array, problem: Problem, board: Board, scratch: FeatureScratch
) -> Any:
    """The guide's cheap substitute for `add_mobility_features`."""
    breaks, capped = break_cards(board), scratch.capped
    near = lanes_equal(capped, 0), lanes_equal(capped, 1), lanes_equal(capped, 2)
    for base_depth in range(NEAR):
        stackable = breaks & stackable_on(near[base_depth], problem.by_suit)
        for depth in range(NEAR):
            movable = count(stackable & near[depth]) & (FEW - 1)
            acc = add_feature(acc, table, MOBILITY + (base_depth * NEAR + depth) * FEW + movable)
    return acc
