"""The distance network, in integers.

Each group's accumulator passes through a ReLU, and the groups are sum-pooled. A second layer turns
that into the position's estimate, and into a context to which each move's own rows are added.
"""

import numpy as np

from toolkit.engine.bounds.pattern_database import PatternDatabase
from toolkit.engine.eval.distance.card_features import BY_BASES, BY_RELATIVES
from toolkit.engine.eval.distance.features import (
    BASES_ROW,
    COLUMN_FEATURES,
    MOVE_ROWS,
    OTHER_FEATURES,
    POSITION_ROWS,
    RELATIVES_ROW,
    Features,
    extract_move,
    extract_position,
    start_features,
)
from toolkit.engine.eval.distance.vectors import (
    BYTE_SHIFT,
    PARTS,
    add_rectified,
    add_to_group,
    as_bytes,
    copy_group,
    mix,
    store_bytes,
    sum_move_rows,
)
from toolkit.engine.eval.features import ZERO, Rows
from toolkit.engine.eval.network import OUTPUT_SHIFT, SCORE_UNIT, accumulate_stubs
from toolkit.engine.jit.decorators import inline
from toolkit.engine.jit.intrinsics import (
    UNITS,
    add_row,
    count,
    each,
    load_row,
    rectified_dot,
    store_row,
    unsigned,
)
from toolkit.engine.jit.records import Array, Boxed, Int8, Int16, Record, Vector, sized
from toolkit.engine.position.bitboards import ALL_CARDS
from toolkit.engine.position.board import IN_CELL, STUBS, Board, Problem, stubs_of

# Less than a whole move, because with few cells some of those cards would have to move anyway.
EXTRA_MOVE_SCORE = 11

# The stored weights, in order.
_rows = Rows()
POSITIONS = _rows.take(PARTS * POSITION_ROWS)  # all rows of one part, then those of the next
MOVES = _rows.take(MOVE_ROWS)
SCORE_MIX, CONTEXT_MIX = _rows.take(PARTS * UNITS), _rows.take(PARTS * UNITS)
SCORE_BIAS, SCORE_OUTPUT, LOSS_OUTPUT = _rows.take(1), _rows.take(1), _rows.take(1)
ROWS = _rows.end


class DistanceNetwork(Record):
    # The most used table is first, where it needs no register for its address.
    position_rows: Vector[Vector[Int8]] = sized(POSITION_ROWS, PARTS * UNITS)
    rows: Vector[Vector[Int16]] = sized(ROWS, UNITS)  # as stored
    wide_stub_accs: Vector[Vector[Int16]] = sized(STUBS, UNITS)
    stub_accs: Vector[Vector[Int8]] = sized(STUBS, PARTS * UNITS)  # computed once for each deal
    groups: Vector[Vector[Int8]] = sized(IN_CELL + 1, PARTS * UNITS)  # by `Board.column`
    pooled: Vector[Vector[Int16]] = sized(PARTS, UNITS)
    move_rows: Vector[Vector[Int8]] = sized(MOVE_ROWS, UNITS)
    context: Vector[Int8] = sized(UNITS)
    features: Features


def new_distance(weights: Array) -> Boxed[DistanceNetwork]:
    network = DistanceNetwork.zeros()
    network["rows"] = weights
    network["position_rows"] = np.hstack(np.split(as_bytes(weights[POSITIONS:MOVES]), PARTS))
    network["move_rows"] = as_bytes(weights[MOVES:SCORE_MIX])
    return network


@inline
def prepare(network: DistanceNetwork, problem: Problem) -> None:
    """Get ready for a new starting position. A stub has many small rows, so they are summed before
    they are rounded."""
    start_features(network.features, problem)
    for part in range(PARTS):
        accumulate_stubs(network.wide_stub_accs, network.rows[part * POSITION_ROWS :], problem)
        for column in range(problem.columns):
            for stub in stubs_of(problem, column):
                sums = load_row(network.wide_stub_accs, stub)
                store_bytes(network.stub_accs, PARTS * stub + part, sums)


@inline
def estimate(
    network: DistanceNetwork, stubs: PatternDatabase, problem: Problem, board: Board
) -> tuple[int, int]:
    """A lower bound on the position's remaining cost, and an estimate of that cost as a score."""
    features, rows = network.features, network.rows
    extract_position(features, stubs, problem, board)
    _sum_groups(network, problem, board)
    for part in range(PARTS):
        pooled = add_rectified(load_row(rows, ZERO), network.groups, PARTS * IN_CELL + part)
        for column in range(problem.columns):
            pooled = add_rectified(pooled, network.groups, PARTS * column + part)
        store_row(network.pooled, part, pooled)
    hidden = add_row(mix(network.pooled, rows, SCORE_MIX), rows, SCORE_BIAS)
    guess = rectified_dot(hidden, rows, SCORE_OUTPUT) >> OUTPUT_SHIFT
    blockers, extra = count(features.blockers), features.extra_moves
    return blockers + extra, SCORE_UNIT * blockers + EXTRA_MOVE_SCORE * extra + guess


@inline
def _sum_groups(network: DistanceNetwork, problem: Problem, board: Board) -> None:
    features, groups, rows = network.features, network.groups, network.position_rows
    copy_group(groups, IN_CELL, rows, ZERO)
    for index in range(OTHER_FEATURES):
        add_to_group(groups, IN_CELL, rows, features.of_others[index])
    for column in range(problem.columns):
        copy_group(groups, column, network.stub_accs, features.stubs[unsigned(column)])
        for index in range(COLUMN_FEATURES):
            add_to_group(groups, column, rows, features.of_columns[unsigned(column), index])
    for card in each(ALL_CARDS & ~board.home):
        group = board.column[unsigned(card)]
        by_bases = BASES_ROW + features.of_cards[BY_BASES, unsigned(card)]
        by_relatives = RELATIVES_ROW + features.of_cards[BY_RELATIVES, unsigned(card)]
        add_to_group(groups, group, rows, by_bases, by_relatives)


@inline
def set_context(network: DistanceNetwork) -> None:
    """Get ready to rank the moves of the position that was last estimated."""
    store_bytes(network.context, 0, mix(network.pooled, network.rows, CONTEXT_MIX))


@inline
def loss_of(network: DistanceNetwork, board: Board, move: int) -> int:
    """An estimate of how much worse the move is than the best one, as a score."""
    extract_move(network.features, board, move)
    units = sum_move_rows(network.context, network.move_rows, network.features.of_move)
    return rectified_dot(units, network.rows, LOSS_OUTPUT) >> OUTPUT_SHIFT - BYTE_SHIFT
