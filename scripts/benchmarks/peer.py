"""Running fc-solve, on a range of numbers or on one board."""

import re
import resource
import subprocess
from typing import NamedTuple

from benchmarks.measure import Cost, measure

from toolkit import Game, layout
from toolkit.formats.boards import BoardFormat, write_board

RANGE_PROGRAM, BOARD_PROGRAM = "freecell-solver-range-parallel-solve", "fc-solve"
# Its default moves miss some wins.
ALL_MOVES = "-to", "01ABCDE"

_KILOBYTES = 6_000_000
_LIMITED = "sh", "-c", f'ulimit -v {_KILOBYTES} && exec "$@"', "sh"


class Attempt(NamedTuple):
    is_won: bool
    states: int
    cpu_seconds: float


def run_range(last: int, *options: str) -> Cost:
    return measure(*_LIMITED, RANGE_PROGRAM, 1, last, 1000, *options)


def time_range(last: int, *options: str) -> float:
    return run_range(last, *options).cpu_seconds


def attempt(deal: int, game: Game, max_states: int, *options: str) -> Attempt:
    """Its time includes start-up, and is right only while no other thread runs a process."""
    board = write_board(layout(deal, game=game), BoardFormat.COLUMNS, game)
    words = *_rules(game), *options, "-mi", str(max_states), "-m", "-snx"
    before = _children_seconds()
    ran = subprocess.run(
        [*_LIMITED, BOARD_PROGRAM, *words], input=f"{board}\n", capture_output=True, text=True
    )
    seconds = _children_seconds() - before
    states = re.search(r"states checked is (\d+)", ran.stdout)
    if states is None:
        raise RuntimeError(f"{BOARD_PROGRAM} failed on {game} {deal}:\n{ran.stdout}{ran.stderr}")
    return Attempt("This game is solveable" in ran.stdout, int(states[1]), seconds)


def _rules(game: Game) -> list[str]:
    rules = game.rules
    return [
        *("--stacks-num", str(rules.columns), "--freecells-num", str(rules.cells)),
        *("--sequences-are-built-by", "suit" if rules.builds_in_suit else "alternate_color"),
        *(("--empty-stacks-filled-by", "kings") if rules.kings_only else ()),
    ]


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
