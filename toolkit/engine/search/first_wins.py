"""Verdicts for many layouts in one compiled call, with each win written out and checked."""

from typing import NamedTuple

from toolkit.engine.eval.network import Network
from toolkit.engine.jit.decorators import entry
from toolkit.engine.jit.records import Array, Boxed, Record, Vector, sized
from toolkit.engine.position.board import set_up
from toolkit.engine.position.checker import count_player_moves
from toolkit.engine.position.layouts import Layout
from toolkit.engine.search.best_first import BestFirst, find_any_win
from toolkit.engine.search.graph import BoxedGraph, unbox
from toolkit.engine.search.lazy_best_first import LazyBestFirst, find_win_lazily
from toolkit.engine.search.limits import GAVE_UP, NEEDS_MEMORY
from toolkit.engine.search.move_text import MAX_TEXT, MoveText, write_solution

LINE_END = ord("\n")


class FirstWin(Record):
    goal: int  # what the search returned
    states: int
    cards_left: int  # that are not home at the start
    blockers: int
    moves: int
    player_moves: int


class Request(NamedTuple):
    layouts: Vector[Layout]
    cells: int
    max_states: Array  # another thread may lower it
    results: Vector[FirstWin]


class Scratch(Record):
    out: MoveText
    layouts: Vector[Layout] = sized(2)  # on which the checker replays a win
    finished: int  # layouts of the request
    written: int  # bytes of move text
    lazy: LazyBestFirst


@entry
def find_first_wins(
    boxed: BoxedGraph,
    guides: Boxed[Network],
    states: Boxed[BestFirst],
    scratches: Boxed[Scratch],
    request: Request,
) -> int:
    """Work on the request until it is done or the text is full, or else return NEEDS_MEMORY. The
    text gets a line for each layout: its solution, or nothing."""
    counters, scratch = boxed.counters[0], scratches[0]
    while scratch.finished < len(request.layouts) and scratch.written < MAX_TEXT:
        layouts, result = request.layouts[scratch.finished :], request.results[scratch.finished]
        if not counters.is_paused:
            result.cards_left, result.blockers = set_up(boxed.problem, layouts, request.cells)
            counters.expanded, counters.was_stopped = 0, False
            most_states = request.max_states[0]
            result.goal = find_win_lazily(
                unbox(boxed), guides[0], scratch.lazy, states[0].suit_dead_ends, most_states
            )
        counters.max_expanded = request.max_states[0]
        if result.goal in (GAVE_UP, NEEDS_MEMORY):
            result.goal = find_any_win(boxed, guides, states, True)
            if result.goal == NEEDS_MEMORY:
                return NEEDS_MEMORY
        result.states = counters.expanded
        start = end = scratch.written
        if result.goal >= 0:
            checked = replay_win(boxed, result.goal, layouts, request.cells, scratches, start)
            end, result.moves, result.player_moves = checked
        end = max(end - 1, start)  # the last move's space
        scratch.out.text[end], scratch.written = LINE_END, end + 1
        scratch.finished += 1
    return 0


@entry
def replay_win(
    boxed: BoxedGraph, goal: int, layout: Boxed[Layout], cells: int, work: Boxed[Scratch], at: int
) -> tuple[int, int, int]:
    """Write a win into the text and check it. Return its end, and the checker's two counts."""
    scratch = work[0]
    end = write_solution(boxed, goal, layout[0], scratch.out, at)
    text = scratch.out.text[at:end]
    moves, player_moves = count_player_moves(layout, cells, text, scratch.layouts)
    return end, moves, player_moves
