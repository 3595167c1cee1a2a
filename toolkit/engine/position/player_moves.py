"""Move generation for par: a run moves at once (a supermove), and auto-home follows by itself.

Every player's move costs one, parking included, so the dominance rules of `moves` do not apply.
Only symmetric moves are left out: to a second empty cell or column, between cells, and of a whole
column to an empty one. No card comes back from home, as it could carry only cards that are home.

The house rules are three fields of the `Problem`. With `sends_all_home`, auto-home takes every card
that it can. With `single_cards`, no run moves. Without auto-home, every win has the same moves
home, so with `home_is_free` they cost nothing; safe cards still go at once, as a dominance rule.
"""

from toolkit.engine.jit.decorators import inline, kernel
from toolkit.engine.jit.intrinsics import (
    count,
    each,
    highest,
    lanes_below,
    lanes_equal,
    lowest,
    unsigned,
)
from toolkit.engine.jit.records import Array
from toolkit.engine.position.bitboards import (
    ALL_CARDS,
    auto_home_cards,
    bases_of,
    next_home,
    stackable_on_card,
)
from toolkit.engine.position.board import (
    Board,
    Problem,
    bottom_cards,
    break_cards,
    column_of,
    depth_of,
    first_empty_column,
    lift,
    put_down,
    put_home,
    send_home,
    stub_of,
)
from toolkit.engine.position.layouts import NO_CARD, RANK_COUNT
from toolkit.engine.position.moves import EMPTY_COLUMN, TO_HOME, card_of, make_move, target_of

# A supermove is named by its deepest card. A player's move can also have this target.
TO_CELL = TO_HOME + 1


@inline
def buried_by(problem: Problem, stub: int) -> int:
    """The cards of a stub that are no part of the run at the end of its column."""
    return problem.stub_cards[stub] & ~(1 << problem.stub_top[stub])


@kernel
def list_player_moves(problem: Problem, board: Board, moves: Array) -> int:
    """Fill `moves` for a position in which auto-home has finished, and return their number."""
    breaks, bottoms = break_cards(board), bottom_cards(board)
    movable = ALL_CARDS & ~board.home
    for column in range(problem.columns):
        movable &= ~buried_by(problem, stub_of(problem, breaks, column))
    free, empty = problem.cells - count(board.cells), problem.columns - count(bottoms)
    exposed = lanes_equal(board.depth, 0)
    bases = exposed & ~board.cells

    total = _list_all(exposed & next_home(board.home), TO_HOME, moves, 0)
    total = _list_all(bases if free else 0, TO_CELL, moves, total)
    if empty:
        cards = movable & _carried(problem, board, free, empty - 1) & ~bottoms
        total = _list_all(cards & problem.column_starters, EMPTY_COLUMN, moves, total)
    movable &= _carried(problem, board, free, empty)
    bases &= bases_of(movable, problem.by_suit)
    for base in each(bases):
        total = _list_all(movable & stackable_on_card(base, problem.by_suit), base, moves, total)
    return total


@inline
def _carried(problem: Problem, board: Board, free: int, spare_columns: int) -> int:
    """The cards that a supermove can take, with all that lies on them."""
    longest = (free + 1) << spare_columns if problem.column_starters == ALL_CARDS else free + 1
    return lanes_below(board.depth, min(longest, 1 if problem.single_cards else RANK_COUNT))


@inline
def _list_all(cards: int, target: int, moves: Array, total: int) -> int:
    for card in each(cards):
        moves[unsigned(total)] = make_move(card, target, 1)
        total += 1
    return total


@inline
def player_cost(problem: Problem, move: int) -> int:
    return int(not (problem.home_is_free and target_of(move) == TO_HOME))


@kernel
def play_player_move(problem: Problem, board: Board, move: int) -> None:
    card, target = card_of(move), target_of(move)
    column = first_empty_column(board) if target >= NO_CARD else column_of(board, target)
    others_parked = board.cells & ~(1 << card)
    lift(board, column_of(board, card), depth_of(board, card) + 1)
    if target == TO_HOME:
        put_home(problem, board, card)
    elif target != TO_CELL:
        while board.cells != others_parked:
            card = highest(board.cells & ~others_parked)
            put_down(board, card, column, target)
            target = card
    run_auto_home(problem, board)


@inline
def run_auto_home(problem: Problem, board: Board) -> None:
    while True:
        if problem.sends_all_home:
            cards = next_home(board.home)
        else:
            cards = auto_home_cards(board.home, problem.by_suit)
        cards &= lanes_equal(board.depth, 0)
        if not cards:
            break
        send_home(problem, board, lowest(cards))
