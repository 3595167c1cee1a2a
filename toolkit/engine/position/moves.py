"""Move generation for the searches that count single-card moves, with its dominance rules.

A search move takes one card home, onto a base or to an empty column, and first parks in the cells
whatever lies on the card and on its target. A card is never parked for its own sake.

That loses no solution, because a position *dominates* those that it becomes by parking alone. If
ours dominates a position of some solution, the solution's next move is more parking, or changes
nothing for us, or is one of our moves and parks only cards that the solution has parked. So we can
follow any solution in no more moves, whatever may enter an empty column or starts in a cell.

A search sets two options on its `Problem`. If it `unparks`, it empties the cells whenever it can,
which loses no win but costs moves. If it is `streamlined`, it sends every card home at once and
skips moves that seldom help. That can lose a win, so its failure proves nothing.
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
    auto_home_cards,
    bases_of,
    bases_of_card,
    next_home,
    stackable_on,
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
    lift_both,
    pile,
    put_down,
    put_home,
    reset,
    send_home,
)
from toolkit.engine.position.layouts import DECK, MAX_COLUMNS, NO_CARD

# A move's target is a base, or one of these.
EMPTY_COLUMN = NO_CARD
TO_HOME = NO_CARD + 1
IN_PLACE_OF = 64  # plus the bottom card of a column, all of which is parked to make room

# A move is one integer: its card, then its target, then its cost.
TARGET_SHIFT, COST_SHIFT = 6, 13
CARD_MASK, TARGET_MASK = (1 << TARGET_SHIFT) - 1, (1 << COST_SHIFT - TARGET_SHIFT) - 1

NO_MOVE = -1
# Each of 52 cards has at most two bases, the bottom of every column, and a foundation.
MAX_MOVES = DECK * (MAX_COLUMNS + 3)


@inline
def make_move(card: int, target: int, cost: int) -> int:
    return card | target << TARGET_SHIFT | cost << COST_SHIFT


@inline
def card_of(move: int) -> int:
    return move & CARD_MASK


@inline
def target_of(move: int) -> int:
    return move >> TARGET_SHIFT & TARGET_MASK


@inline
def cost_of(move: int) -> int:
    """Its single-card moves, without the one home: every solution has the same moves home."""
    return move >> COST_SHIFT


@inline
def without_cost(move: int) -> int:
    return make_move(card_of(move), target_of(move), 0)


@inline
def cards_on_target(board: Board, target: int) -> tuple[int, int]:
    """The column of a base or an IN_PLACE_OF target, and how many of its cards to park."""
    card = target & CARD_MASK
    return column_of(board, card), depth_of(board, card) + (target >= IN_PLACE_OF)


@inline
def within_reach(board: Board, free: int, safe: int) -> int:
    """The cards that parking can expose, except those beneath a safe card: a solution that exposes
    a safe card may as well send it home first."""
    reach = lanes_below(board.depth, free + 1)
    for card in each(reach & safe):
        above = lanes_below(board.depth, depth_of(board, card) + 1)
        reach &= above | ~pile(board, column_of(board, card))
    return reach


@kernel
def list_moves(problem: Problem, board: Board, moves: Array) -> int:
    """Fill `moves` for a position that has no safe card exposed, and return their number."""
    free = problem.cells - count(board.cells)
    reach = within_reach(board, free, board.safe)
    total = 0
    for card in each(reach & next_home(board.home)):
        moves[unsigned(total)] = make_move(card, TO_HOME, depth_of(board, card))
        total += 1

    reach &= ~board.safe
    exposed = lanes_equal(board.depth, 0)
    worth_a_cell = exposed & break_cards(board)
    bases, onto_covered = reach & ~board.cells & bases_of(reach, problem.by_suit), reach
    if problem.streamlined:
        onto_covered &= worth_a_cell
        bases &= exposed | lanes_equal(board.depth, 1) & bases_of(onto_covered, problem.by_suit)
    for base in each(bases):
        stackable = reach if exposed >> base & 1 else onto_covered
        stackable &= stackable_on_card(base, problem.by_suit)
        total = _list_moves_to(board, base, stackable, free, moves, total)

    # Empty columns are interchangeable, so try only one, and never with a column's bottom card.
    bottoms = bottom_cards(board)
    cards = reach & ~bottoms & problem.column_starters
    if count(bottoms) < problem.columns:
        for card in each(cards):
            moves[unsigned(total)] = make_move(card, EMPTY_COLUMN, depth_of(board, card) + 1)
            total += 1
        return total
    bottoms &= reach & lanes_below(board.depth, free)
    if problem.streamlined:  # clearing a column for one card can save a win, but hardly ever a move
        bottoms &= exposed if problem.unparks else 0
        cards &= worth_a_cell | board.cells
    for bottom in each(bottoms if cards else 0):
        total = _list_moves_to(board, IN_PLACE_OF + bottom, cards, free, moves, total)
    return total


@inline
def _list_moves_to(
    board: Board, target: int, cards: int, free: int, moves: Array, total: int
) -> int:
    column, parked = cards_on_target(board, target)
    for card in each(cards):
        depth, is_same = depth_of(board, card), column_of(board, card) == column
        moves[unsigned(total)] = make_move(card, target, parked + (0 if is_same else depth) + 1)
        # From the same column, it must be among the parked, and not the one that is there already.
        total += depth <= (parked - 2 if is_same else free - parked)
    return total


@inline
def play(problem: Problem, board: Board, move: int) -> None:
    card, target = card_of(move), target_of(move)
    source, on_card = column_of(board, card), depth_of(board, card)
    if target == TO_HOME:
        lift(board, source, on_card + 1)
        put_home(problem, board, card)
    elif target == EMPTY_COLUMN:
        column = first_empty_column(board)
        lift(board, source, on_card + 1)
        put_down(board, card, column, NO_CARD)
    else:
        column, parked = cards_on_target(board, target)
        lift_both(board, column, parked, source, on_card + 1)
        put_down(board, card, column, min(target, NO_CARD))


@inline
def unparking_move(problem: Problem, board: Board, exposed: int) -> int:
    """A move out of a cell, or NO_MOVE. The position after it dominates the one before, so making
    it loses no win, and merges the many positions that differ only in what is parked."""
    exposed &= ~board.cells
    cards = board.cells & stackable_on(exposed, problem.by_suit)
    if cards:
        card = highest(cards)
        return make_move(card, lowest(exposed & bases_of_card(card, problem.by_suit)), 1)
    cards = board.cells & problem.column_starters
    if cards and count(bottom_cards(board)) < problem.columns:
        return make_move(highest(cards), EMPTY_COLUMN, 1)
    return NO_MOVE


@inline
def forced_move(problem: Problem, board: Board) -> int:
    """The next move that `advance` would force. Auto-home's come first, as they do in play."""
    exposed = lanes_equal(board.depth, 0)
    cards = exposed & auto_home_cards(board.home, problem.by_suit) or exposed & board.safe
    if cards:
        return make_move(lowest(cards), TO_HOME, 0)
    return unparking_move(problem, board, exposed) if problem.unparks else NO_MOVE


@inline
def advance(problem: Problem, board: Board, move: int) -> None:
    """Play a move, unless it is NO_MOVE, and then the forced ones: safe cards, and unparking."""
    if move != NO_MOVE:
        play(problem, board, move)
    while True:
        exposed = lanes_equal(board.depth, 0)
        if not board.safe & exposed:
            break
        send_home(problem, board, lowest(board.safe & exposed))
    while problem.unparks:
        move = unparking_move(problem, board, exposed)
        if move == NO_MOVE:
            break
        base = target_of(move)
        column = first_empty_column(board) if base == EMPTY_COLUMN else column_of(board, base)
        put_down(board, card_of(move), column, base)
        exposed &= ~(1 << base)


@kernel
def start(problem: Problem, board: Board, unparks: bool, streamlined: bool) -> None:
    """Set a search's options, and put the starting position on the board, after forced moves."""
    problem.unparks, problem.streamlined = unparks, streamlined
    reset(problem, board)
    advance(problem, board, NO_MOVE)
