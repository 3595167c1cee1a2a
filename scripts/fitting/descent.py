"""A network in floating point, and gradient descent (Adam) on one deal's lesson at a time."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

import toolkit.engine.compiler  # noqa: F401 - lets Numba call kernels
from toolkit.engine.intrinsics import UNITS, widen
from toolkit.engine.jit import Array, Boxed, Record, aligned_zeros
from toolkit.engine.position.board import (
    BOARD,
    STUBS,
    STUBS_PER_COLUMN,
    break_cards,
    pile,
    restore,
    stub_of,
)
from toolkit.engine.scores import features, network
from toolkit.engine.scores.features import (
    GUIDE_ROWS,
    MARKS,
    OUTPUT,
    note_mobility,
    note_position,
    note_run,
    note_stub_cards,
)
from toolkit.engine.scores.outlets import ROWS, note_outlets

ROW_SCALE = 256
OUTPUT_SCALE = (network.SCORE_UNIT << network.OUTPUT_SHIFT) // ROW_SCALE
# Ranking decides a search. This much weight on the true cost keeps layers comparable.
COST_WEIGHT = 0.03
SHARPNESS = 1.5
DECAY = 0.01
MAX_FEATURES = 512
MAX_LAYER = 256

_fast = njit(fastmath=True, error_model="numpy", _nrt=False)


def first_weights(count_disorder: bool) -> Array:
    """Small random weights, but for one unit that is just good enough for searches to start."""
    weights = np.random.default_rng(0).normal(0, 0.03, (ROWS, UNITS)).astype(np.float32)
    weights[GUIDE_ROWS:] /= 4
    weights[OUTPUT] = np.resize([0.2, -0.2], UNITS)
    weights[features.ZERO] = weights[:, 0] = 0
    weights[OUTPUT, 0] = 1
    weights[features.CELL_RANK : features.FOUNDATION, 0] = 0.6
    weights[features.ROOM : GUIDE_ROWS, 0].reshape(features.ROOMS, -1)[:] = np.linspace(
        5, 0, features.ROOMS
    )
    if count_disorder:
        weights[features.COVER : features.RUN, 0].reshape(-1, 3)[:] = 0.2, 0.5, 1
        weights[features.OVER : features.EXIT, 0].reshape(-1, 3)[:] = 0, 0.7, 1.4
    return weights


def quantised(weights: Array, is_guide: bool) -> Array:
    scaled = weights[: GUIDE_ROWS if is_guide else ROWS] * ROW_SCALE
    scaled[OUTPUT] = weights[OUTPUT] * OUTPUT_SCALE
    return scaled.round().astype(np.int16)


def unquantised(stored: Array) -> Array:
    weights = np.zeros((ROWS, UNITS), np.float32)
    weights[: len(stored)] = stored / ROW_SCALE
    weights[OUTPUT] = stored[OUTPUT] / OUTPUT_SCALE
    return weights


class Learner(NamedTuple):
    """The tables have a row for each feature, and then one for each stub, as in the engine."""

    weights: Array
    slopes: Array
    means: Array
    squares: Array
    board: Boxed
    marks: Boxed
    rows: Array  # the features of each example of a layer; the first is their number
    hidden: Array
    scores: Array


def new_learner(weights: Array) -> Learner:
    tables = aligned_zeros((4, ROWS + STUBS, UNITS), np.float32)
    tables[0, :ROWS], tables[3] = weights, 1
    return Learner(
        *tables,
        np.zeros(1, BOARD),
        np.zeros(1, MARKS),
        np.zeros((MAX_LAYER, MAX_FEATURES), np.uint32),
        np.zeros((MAX_LAYER, UNITS), np.float32),
        np.zeros(MAX_LAYER),
    )


@_fast
def learn(learner: Learner, puzzles: Boxed, lesson: Array, rate: float) -> float:
    """Take one step, and return the mean ranking loss before it."""
    puzzle = puzzles[0]
    _sum_stubs(learner.weights, puzzle, learner.rows[0], False)
    loss, layers, start = 0.0, 0, 0
    for end in range(1, len(lesson) + 1):
        if end == len(lesson) or lesson[end].cost_left != lesson[start].cost_left:
            layer = lesson[start : min(end, start + MAX_LAYER)]
            for index in range(len(layer)):
                _forward(learner, puzzle, layer[index].key, index)
                learner.scores[index] += layer[index].given
            loss += _scores_to_errors(layer, learner.scores[: len(layer)])
            for index in range(len(layer)):
                _backward(learner, index)
            layers, start = layers + 1, end
    _sum_stubs(learner.slopes, puzzle, learner.rows[0], True)
    _adam(learner, rate)
    return loss / max(layers, 1)


@intrinsic
def _add(_: Any, total: Any, to: Any, table: Any, row: Any) -> Any:
    """total[to] += table[row], as one vector: LLVM cannot tell that the rows do not overlap."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def address(at: int) -> Any:
            data = context.make_array(signature.args[at])(context, builder, values[at]).data
            rows = builder.bitcast(data, ir.VectorType(ir.FloatType(), UNITS).as_pointer())
            return builder.gep(rows, [values[at + 1]])

        first, second = (builder.load(address(at), align=4) for at in (0, 2))
        builder.store(builder.fadd(first, second), address(0), align=4)
        return context.get_dummy_value()

    return types.none(total, types.int64, table, types.int64), generate


@_fast
def _forward(learner: Learner, puzzle: Record, key: Array, index: int) -> None:
    board, rows, hidden = learner.board[0], learner.rows[index], learner.hidden
    restore(puzzle, board, (key[0], key[1], key[2]))
    marks = learner.marks[0]
    listed = widen(1 + puzzle.columns)
    for column in range(puzzle.columns):
        stub = stub_of(puzzle, break_cards(board), column)
        rows[1 + column], marks.slots[column] = ROWS + widen(stub), column
        listed = note_run(listed, rows, puzzle, stub, pile(board, column), marks.outlines[column])
    listed = note_position(listed, rows, puzzle, board, marks)
    if puzzle.unparks:
        rows[0] = note_mobility(listed, rows, puzzle, board, marks)
    else:
        rows[0] = note_outlets(listed, rows, puzzle, board, marks)
    for unit in range(UNITS):
        hidden[index, unit] = 0
    for row in rows[1 : rows[0]]:
        _add(hidden, index, learner.weights, row)
    total = np.float32(0)
    for unit in range(UNITS):
        hidden[index, unit] = max(hidden[index, unit], np.float32(0))
        total += hidden[index, unit] * learner.weights[OUTPUT, unit]
    learner.scores[index] = total


@_fast
def _backward(learner: Learner, index: int) -> None:
    rows, hidden, error = learner.rows[index], learner.hidden, np.float32(learner.scores[index])
    for unit in range(UNITS):
        learner.slopes[OUTPUT, unit] += error * hidden[index, unit]
        hidden[index, unit] = error * learner.weights[OUTPUT, unit] * (hidden[index, unit] > 0)
    for row in rows[1 : rows[0]]:
        _add(learner.slopes, row, hidden, index)


@_fast
def _sum_stubs(table: Array, puzzle: Record, rows: Array, backwards: bool) -> None:
    for column in range(puzzle.columns):
        last = widen(stub_of(puzzle, break_cards(puzzle.start), column))
        for stub in range(STUBS_PER_COLUMN * column, last + 1):
            for row in rows[: note_stub_cards(widen(0), rows, puzzle, puzzle.stub_cards[stub])]:
                if backwards:
                    _add(table, row, table, ROWS + stub)
                else:
                    _add(table, ROWS + stub, table, row)


@_fast
def _scores_to_errors(layer: Array, scores: Array) -> float:
    """Replace each score by its slope of the loss, and return the ranking part of that loss: how
    far the odds that the scores imply diverge from those that the regrets imply."""
    given = wanted = loss = 0.0
    for index in range(len(layer)):
        given += np.exp(-SHARPNESS * scores[index])
        wanted += np.exp(-SHARPNESS * layer[index].regret)
    for index in range(len(layer)):
        chance = np.exp(-SHARPNESS * scores[index]) / given
        target = np.exp(-SHARPNESS * layer[index].regret) / wanted
        excess = scores[index] - layer[index].cost_left - layer[index].regret
        scores[index] = target - chance + COST_WEIGHT * target * excess
        loss += target * np.log(target / chance)
    return loss


@_fast
def _adam(learner: Learner, rate: float) -> None:
    single = np.float32
    step, kept = single(rate), single(1 - rate * DECAY)
    weights, slopes = learner.weights.flat, learner.slopes.flat
    means, squares = learner.means.flat, learner.squares.flat
    for at in range(ROWS * UNITS):
        # The tiny terms keep an unused weight's moments from turning subnormal, which is slow.
        means[at] += single(0.1) * (slopes[at] - means[at]) + single(1e-20)
        squares[at] += single(0.002) * (slopes[at] * slopes[at] - squares[at]) + single(1e-7)
        weights[at] = weights[at] * kept - step * means[at] / np.sqrt(squares[at])
        slopes[at] = 0
    for at in range(ROWS * UNITS, (ROWS + STUBS) * UNITS):
        weights[at] = slopes[at] = 0
