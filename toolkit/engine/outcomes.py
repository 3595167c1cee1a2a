"""What the searches find for a batch of layouts, and the checks on the way out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from toolkit.engine.jit import Array, Record, inline, kernel, record_type
from toolkit.engine.layouts import LAYOUT
from toolkit.engine.referee import INVALID, count_player_moves
from toolkit.engine.transcript import BYTES_PER_MOVE, MAX_TEXT, TRANSCRIPT, transcribe
from toolkit.engine.tree import Tree
from toolkit.errors import DealsError
from toolkit.results import Columns, Status

UNKNOWN, SOLVED, UNSOLVABLE = range(3)
STATUSES = np.array([Status.UNKNOWN.value, Status.SOLVED.value, Status.UNSOLVABLE.value], object)
NULL = np.array(None)
USUAL_TEXT = 1024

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


def collect(layouts: Array, fill: Callable[[Batch], int]) -> Columns:
    """The outcome of each layout. `fill` works through a batch, and says how far it got."""
    outcomes = np.zeros(len(layouts), OUTCOME)
    text = np.empty(len(layouts) * USUAL_TEXT + MAX_TEXT, np.uint8)
    transcript, scratch = np.empty(1, TRANSCRIPT)[0], np.zeros(2, LAYOUT)
    solutions: list[str] = []
    while True:
        done = len(solutions)
        filled = fill(Batch(layouts[done:], outcomes[done:], text, transcript, scratch))
        solutions += _solutions(outcomes[done : done + filled], text)
        if len(solutions) == len(layouts):
            return _columns(outcomes, solutions)


def _solutions(outcomes: Array, text: Array) -> list[str]:
    starts = outcomes["text_start"]
    ends = starts + BYTES_PER_MOVE * outcomes["moves"]
    joined = text[: ends.max(initial=0)].tobytes().decode("ascii")
    return [joined[a:b].rstrip() for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]


def _columns(outcomes: Array, solutions: list[str]) -> Columns:
    if (outcomes["player_moves"] == INVALID).any():
        raise DealsError("a solution failed its replay: this is a fault in the solver")
    solved = outcomes["status"] == SOLVED
    measures = {name: outcomes[name] for name in ("moves", "player_moves", "lower_bound")}
    measures["solution"] = np.array(solutions, object)
    return {
        "status": STATUSES[outcomes["status"]].tolist(),
        **{name: np.where(solved, values, NULL).tolist() for name, values in measures.items()},
        "optimal": (solved & (outcomes["moves"] == outcomes["lower_bound"])).tolist(),
        "states": outcomes["states"].tolist(),
    }


@inline
def has_room(batch: Batch, index: int) -> bool:
    """Start a layout's text after the one before, and say whether any solution would fit."""
    outcome = batch.outcomes[index]
    outcome.text_start = 0
    if index:
        before = batch.outcomes[index - 1]
        outcome.text_start = before.text_start + BYTES_PER_MOVE * before.moves
    return bool(outcome.text_start + MAX_TEXT <= len(batch.text))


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
