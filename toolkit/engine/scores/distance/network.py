"""The distance network, in integers.

Each group's rows are summed and rectified, and the groups added up. A second layer turns that into
the position's score, and into a context to which each move's own rows are added.
"""

from itertools import accumulate

import numpy as np

from toolkit.engine.intrinsics import (
    UNITS,
    add_row,
    count,
    load_row,
    lowest,
    rectified_dot,
    store_row,
    unsigned,
    widen,
)
from toolkit.engine.jit import Array, Boxed, Record, aligned_zeros, inline, record_type
from toolkit.engine.position.board import (
    IN_CELL,
    STUBS,
    STUBS_PER_COLUMN,
    break_cards,
    stub_of,
)
from toolkit.engine.position.cardsets import ALL_CARDS
from toolkit.engine.scores.distance.features import (
    BASES_ROW,
    COLUMN_FEATURES,
    GROUPS,
    KIN_ROW,
    MOVE_FEATURES,
    MOVE_ROWS,
    OTHER_FEATURES,
    POSITION_ROWS,
    SIGHT,
    look,
    look_at_move,
    start_sight,
)
from toolkit.engine.scores.distance.prospects import BY_BASES, BY_KIN
from toolkit.engine.scores.distance.vectors import PARTS, add_rectified, mix
from toolkit.engine.scores.features import ZERO, note_stub_cards
from toolkit.engine.scores.network import OUTPUT_SHIFT, SCORE_UNIT

# What a dig adds to a score: with few cells, some dug cards must move anyway.
DIG_SCORE = 11

# The stored weights, in order.
_SIZES = (
    PARTS * POSITION_ROWS,  # POSITIONS: all rows of one part, then those of the next
    MOVE_ROWS,  # MOVES
    PARTS * UNITS,  # SCORE_MIX
    PARTS * UNITS,  # CONTEXT_MIX
    1,  # SCORE_BIAS
    1,  # SCORE_OUTPUT
    1,  # LOSS_OUTPUT
)
POSITIONS, MOVES, SCORE_MIX, CONTEXT_MIX, SCORE_BIAS, SCORE_OUTPUT, LOSS_OUTPUT, ROWS = accumulate(
    _SIZES, initial=0
)

DISTANCE = record_type(
    ("rows", np.int16, (ROWS, UNITS)),
    ("stub_sums", np.int16, (PARTS * STUBS, UNITS)),  # summed once a deal
    ("groups", np.int16, (PARTS * GROUPS, UNITS)),
    ("pooled", np.int16, (PARTS, UNITS)),
    ("context", np.int16, (1, UNITS)),
    ("sight", SIGHT),
)


def new_distance(weights: Array) -> Boxed:
    network = aligned_zeros(1, DISTANCE)
    network["rows"] = weights
    return network


@inline
def prepare(network: Record, puzzle: Record) -> None:
    """Take up a new starting position."""
    start_sight(network.sight, puzzle)
    breaks = break_cards(puzzle.start)
    for part in range(PARTS):
        rows = network.rows[part * POSITION_ROWS :]
        for column in range(puzzle.columns):
            sums, done, longest = load_row(rows, ZERO), 0, widen(stub_of(puzzle, breaks, column))
            for stub in range(STUBS_PER_COLUMN * column, longest + 1):
                sums = note_stub_cards(sums, rows, puzzle, puzzle.stub_cards[stub] & ~done)
                done = puzzle.stub_cards[stub]
                store_row(network.stub_sums, PARTS * stub + part, sums)


@inline
def estimate(network: Record, stubs: Record, puzzle: Record, board: Record) -> tuple[int, int]:
    """A lower bound on the position's cost, and a guess at that cost as a score."""
    sight, rows, groups = network.sight, network.rows, network.groups
    look(sight, stubs, puzzle, board)
    for column in range(puzzle.columns):
        for part in range(PARTS):
            sums = load_row(network.stub_sums, PARTS * widen(sight.stubs[column]) + part)
            for index in range(COLUMN_FEATURES):
                sums = add_row(sums, rows, part * POSITION_ROWS + sight.of_columns[column, index])
            store_row(groups, PARTS * column + part, sums)
    for part in range(PARTS):
        sums = load_row(rows, part * POSITION_ROWS + ZERO)
        for index in range(OTHER_FEATURES):
            sums = add_row(sums, rows, part * POSITION_ROWS + sight.of_others[index])
        store_row(groups, PARTS * IN_CELL + part, sums)

    cards = ALL_CARDS & ~board.home
    while cards:
        card = unsigned(lowest(cards))
        cards &= cards - 1
        group = PARTS * widen(board.column[card])
        by_bases, by_kin = sight.grades[BY_BASES, card], sight.grades[BY_KIN, card]
        for part in range(PARTS):
            sums = load_row(groups, group + part)
            sums = add_row(sums, rows, part * POSITION_ROWS + BASES_ROW + by_bases)
            sums = add_row(sums, rows, part * POSITION_ROWS + KIN_ROW + by_kin)
            store_row(groups, group + part, sums)

    for part in range(PARTS):
        sums = add_rectified(load_row(rows, ZERO), groups, PARTS * IN_CELL + part)
        for column in range(puzzle.columns):
            sums = add_rectified(sums, groups, PARTS * column + part)
        store_row(network.pooled, part, sums)
    hidden = add_row(mix(network.pooled, rows, SCORE_MIX), rows, SCORE_BIAS)
    guess = rectified_dot(hidden, rows, SCORE_OUTPUT) >> OUTPUT_SHIFT
    blockers = count(sight.blockers)
    return blockers + sight.digs, SCORE_UNIT * blockers + DIG_SCORE * sight.digs + guess


@inline
def set_context(network: Record) -> None:
    """Get ready for the moves of the position last estimated."""
    store_row(network.context, 0, mix(network.pooled, network.rows, CONTEXT_MIX))


@inline
def loss_of(network: Record, board: Record, move: int) -> int:
    """A guess at how much worse the move is than the best, as a score."""
    look_at_move(network.sight, board, move)
    sums = load_row(network.context, 0)
    for index in range(MOVE_FEATURES):
        sums = add_row(sums, network.rows, MOVES + network.sight.of_move[index])
    return rectified_dot(sums, network.rows, LOSS_OUTPUT) >> OUTPUT_SHIFT
