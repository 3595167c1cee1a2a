"""A tiny integer network that scores positions: lower is nearer to a win.

The rows of weights that a position's features select are summed into hidden units, which are
rectified and weighed. Scores only order a search, so no verdict or proof rests on them.
`scripts/fit_networks.py` fits the weights.
"""

from functools import cache
from pathlib import Path

import numpy as np

from toolkit.engine.board import STUBS, STUBS_PER_COLUMN, break_cards, stub_of
from toolkit.engine.features import (
    GUIDE_ROWS,
    MARKS,
    OUTPUT,
    ZERO,
    note_mobility,
    note_position,
    note_stub_cards,
)
from toolkit.engine.intrinsics import UNITS, add_row, load_row, rectified_dot, store_row, widen
from toolkit.engine.jit import Array, Boxed, Record, aligned_zeros, kernel, record_type
from toolkit.engine.layouts import COLUMNS
from toolkit.engine.prospects import ROWS, note_prospects

WEIGHTS_FOLDER = Path(__file__).with_name("weights")

# A score is in 1/SCORE_UNIT of what the network was fitted to.
SCORE_UNIT = 16
OUTPUT_SHIFT = 13

NETWORK = record_type(
    ("rows", np.int16, (ROWS, UNITS)),
    ("stub_sums", np.int16, (STUBS, UNITS)),  # summed once a deal
    ("marks", MARKS),  # of the position being scored
    ("is_guide", np.bool_),  # of a search for any win; else it ranks by the fewest moves
)


@cache
def stored_weights(name: str) -> Array:
    return np.asarray(np.load(WEIGHTS_FOLDER / f"{name}.npy"))


def new_network(weights: Array) -> Boxed:
    network = aligned_zeros(1, NETWORK)
    network["rows"][0, : len(weights)] = weights
    network["is_guide"] = len(weights) == GUIDE_ROWS
    return network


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
    rows, marks = network.rows, network.marks
    sums = note_position(load_row(rows, ZERO), rows, puzzle, board, marks)
    for column in range(COLUMNS):
        sums = add_row(sums, network.stub_sums, marks.stubs[column])
    if network.is_guide:
        sums = note_mobility(sums, rows, puzzle, board, marks)
    else:
        sums = note_prospects(sums, rows, puzzle, board, marks)
    return rectified_dot(sums, rows, OUTPUT) >> OUTPUT_SHIFT
