"""What the searches find for a batch of layouts, and the checks on the way out."""

from typing import NamedTuple

import numpy as np

from toolkit.engine.jit import Array, Record, inline, kernel, record_type
from toolkit.engine.layouts import LAYOUT
from toolkit.engine.referee import count_player_moves
from toolkit.engine.transcript import BYTES_PER_MOVE, MAX_TEXT, TRANSCRIPT, transcribe
from toolkit.engine.tree import Tree

UNKNOWN, SOLVED, UNSOLVABLE = range(3)

OUTCOME = record_type(
    ("status", np.int64),
    ("moves", np.int64),
    ("player_moves", np.int64),  # INVALID if the replay failed
    ("lower_bound", np.int64),
    ("states", np.int64),
    ("text_start", np.int64),
)


class Batch(NamedTuple):
    layouts: Array
    outcomes: Array
    text: Array  # the solutions, one after another; a shorter one overwrites its forerunner
    transcript: Record
    scratch: Array


def new_batch(layouts: Array) -> Batch:
    return Batch(
        layouts,
        np.zeros(len(layouts), OUTCOME),
        np.empty(len(layouts) * 1024 + MAX_TEXT, np.uint8),
        np.empty(1, TRANSCRIPT)[0],
        np.zeros(2, LAYOUT),
    )


def solutions(batch: Batch) -> list[str]:
    starts = batch.outcomes["text_start"]
    ends = starts + BYTES_PER_MOVE * batch.outcomes["moves"]
    text = batch.text[: ends.max(initial=0)].tobytes().decode("latin-1")
    return [text[a:b].rstrip() for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]


@kernel
def keep_win(batch: Batch, index: int, tree: Tree, goal: int, unpark: bool) -> None:
    """Write a win as the layout's solution, and have the referee replay what was written."""
    layout, outcome, transcript = batch.layouts[index], batch.outcomes[index], batch.transcript
    transcribe(tree, goal, unpark, layout, transcript)
    text = batch.text[outcome.text_start :]
    for at in range(BYTES_PER_MOVE * transcript.moves):
        text[at] = transcript.text[at]
    outcome.status, outcome.moves = SOLVED, transcript.moves
    outcome.player_moves = count_player_moves(
        layout, tree.puzzle.by_suit, tree.puzzle.cells, text, outcome.moves, batch.scratch
    )
