"""The position under search, the operations that change it, and its exact key.

A card in a column is at the *bottom*, *stacked* on a base, or a *break*: it still lies where it
started, on a card that is no base for it. No move creates a break. So a column is always a *stub*,
its starting pile up to its last break, with one ordered run on top.
"""

from toolkit.engine.jit.decorators import entry, inline, kernel
from toolkit.engine.jit.intrinsics import (
    LANES,
    copy_lanes,
    count,
    each,
    highest,
    increment_group,
    lanes_equal,
    lowest,
    set_lane,
    set_lanes,
    split_groups,
    unsigned,
    widen,
)
from toolkit.engine.jit.records import Boxed, Record, UInt8, Vector, sized
from toolkit.engine.position.bitboards import (
    ALL_CARDS,
    KINGS,
    base_under,
    bases_of,
    higher_in_suit,
    higher_ranks,
    next_home,
    safe_cards,
)
from toolkit.engine.position.layouts import (
    DECK,
    MAX_CELLS,
    MAX_COLUMNS,
    NO_CARD,
    SUIT_COUNT,
    Layout,
)

# `Board.column` of a card that is in no column.
IN_CELL, AT_HOME = MAX_COLUMNS, MAX_COLUMNS + 1
OUT_OF_REACH = 100
EVERY_LANE = -1


class Board(Record, padded=True):
    depth: Vector[UInt8] = sized(LANES)  # the cards above each; 0 in a cell; OUT_OF_REACH at home
    column: Vector[UInt8] = sized(LANES)
    home: int  # this and the next four are bitboards
    cells: int
    stacked: int
    odd: int  # at the bottom of a column, or stacked on the odd-numbered one of its bases
    safe: int  # the cards that go home as soon as they are exposed
    node: int  # where a search caches boards: the node whose board this is


# A stub's number is STUBS_PER_COLUMN * its column + its breaks.
STUBS_PER_COLUMN = DECK
STUBS = MAX_COLUMNS * STUBS_PER_COLUMN


class Problem(Record, padded=True):
    """The rules, the starting position, and tables that are computed from it once."""

    start: Board
    by_suit: bool
    columns: int
    cells: int
    column_starters: int  # the cards that may enter an empty column
    unparks: bool  # each search sets these two options: see `moves`
    streamlined: bool
    sends_all_home: bool  # these three are the house rules: see `player_moves`
    home_is_free: bool
    single_cards: bool
    piles: Vector[int] = sized(MAX_COLUMNS)  # the cards of each starting column
    beneath: Vector[int] = sized(DECK)  # the cards that start beneath each card
    above: Vector[int] = sized(DECK)
    uncovers: Vector[int] = sized(DECK)  # for a break, those that are beneath no lower break
    stub_cards: Vector[int] = sized(STUBS)
    stub_blocks: Vector[int] = sized(STUBS)  # the cards that would be blockers on each stub
    stub_misplaced: Vector[int] = sized(STUBS)  # the cards that lie, or would, above a lower rank
    under: Vector[UInt8] = sized(LANES)  # the card that each lay on at the start
    stub_top: Vector[UInt8] = sized(STUBS)
    blocking: int  # the *blockers*: cards that start above a lower one of their suit


Key = tuple[int, int, int]


@inline
def copy_board(target: Board, source: Board) -> None:
    copy_lanes(target.depth, source.depth)
    copy_lanes(target.column, source.column)
    target.home = source.home
    target.cells = source.cells
    target.stacked = source.stacked
    target.odd = source.odd
    target.safe = source.safe


@inline
def depth_of(board: Board, card: int) -> int:
    return widen(board.depth[unsigned(card)])


@inline
def column_of(board: Board, card: int) -> int:
    return widen(board.column[unsigned(card)])


@inline
def pile(board: Board, column: int) -> int:
    return lanes_equal(board.column, column)


@inline
def bottom_cards(board: Board) -> int:
    return widen(board.odd & ~board.stacked)


@inline
def break_cards(board: Board) -> int:
    return ALL_CARDS & ~widen(board.home | board.cells | board.stacked | board.odd)


@inline
def stub_of(problem: Problem, breaks: int, column: int) -> int:
    return unsigned(STUBS_PER_COLUMN * column + count(breaks & problem.piles[column]))


@inline
def stubs_of(problem: Problem, column: int) -> range:
    """Every stub that a column can have, from the empty one to the one that it starts with."""
    longest = widen(stub_of(problem, break_cards(problem.start), column))
    return range(STUBS_PER_COLUMN * column, longest + 1)


@inline
def first_empty_column(board: Board) -> int:
    taken = 0
    for card in each(bottom_cards(board)):
        taken |= 1 << column_of(board, card)
    return lowest(~taken)


@inline
def lift(board: Board, column: int, cards: int) -> None:
    """Move that many cards from the end of a column to the cells, whether they fit or not."""
    _count_as_parked(board, split_groups(board.depth, board.column, IN_CELL, column, cards))


@inline
def lift_both(board: Board, column: int, cards: int, other: int, from_other: int) -> None:
    """`lift` from two columns at once. If they are the same, the larger number counts."""
    lifted = split_groups(board.depth, board.column, IN_CELL, column, cards, other, from_other)
    _count_as_parked(board, lifted)


@inline
def _count_as_parked(board: Board, lifted: int) -> None:
    board.cells |= lifted
    board.stacked &= ~lifted
    board.odd &= ~lifted


@inline
def put_down(board: Board, card: int, column: int, base: int) -> None:
    """Move a card from the cells onto a column's exposed card, `base`: NO_CARD if it is empty."""
    bit = 1 << card
    increment_group(board.depth, board.column, column)
    set_lane(board.column, card, column)
    board.cells &= ~bit
    board.stacked |= (base != NO_CARD) << card
    board.odd |= (base & 1 | (base == NO_CARD)) << card


@inline
def put_home(problem: Problem, board: Board, card: int) -> None:
    """Move a card from the cells to its foundation."""
    set_lane(board.depth, card, OUT_OF_REACH)
    set_lane(board.column, card, AT_HOME)
    _count_as_home(problem, board, 1 << card)


@inline
def send_home(problem: Problem, board: Board, card: int) -> None:
    """Move an exposed card to its foundation."""
    lift(board, column_of(board, card), 1)
    put_home(problem, board, card)


@inline
def _count_as_home(problem: Problem, board: Board, cards: int) -> None:
    board.cells &= ~cards
    board.home = home = board.home | cards
    board.safe = next_home(home) if problem.streamlined else safe_cards(home, problem.by_suit)


@inline
def reset(problem: Problem, board: Board) -> None:
    copy_board(board, problem.start)
    _count_as_home(problem, board, widen(0))


@inline
def key_of(board: Board) -> Key:
    """Three bitboards that identify a position exactly, whatever the order of columns and cells.

    A card's bits (held, odd, off_table) are 000 for a break, 010 at the bottom, 100 or 110 on its
    even or odd base, 101 in a cell and 001 at home.
    """
    return board.stacked | board.cells, board.odd, board.home | board.cells


@inline
def breaks_in(key: Key) -> int:
    return ALL_CARDS & ~(key[0] | key[1] | key[2])


@kernel
def restore(problem: Problem, board: Board, key: Key) -> None:
    """Rebuild the position that has this key."""
    held, odd, off_table = key
    stacked = held & ~off_table
    breaks = breaks_in(key)
    copy_board(board, problem.start)
    for column in range(problem.columns):
        stub = problem.stub_cards[stub_of(problem, breaks, column)]
        lift(board, column, count(problem.piles[column] & ~stub))
    set_lanes(board.depth, off_table & ~held, OUT_OF_REACH)
    set_lanes(board.column, off_table & ~held, AT_HOME)
    _count_as_home(problem, board, off_table & ~held)
    loose = board.cells & ~off_table
    while loose:
        card = highest(loose)
        loose ^= 1 << card
        if stacked >> card & 1:
            base = base_under(card, odd, problem.by_suit)
            put_down(board, card, column_of(board, base), base)
        else:
            put_down(board, card, first_empty_column(board), NO_CARD)


@entry
def set_up(problems: Boxed[Problem], layouts: Boxed[Layout], cells: int) -> tuple[int, int]:
    """Make a layout the starting position. Return the numbers of cards left and of blockers."""
    problem, layout = problems[0], layouts[0]
    problem.by_suit, problem.columns, problem.cells = layout.by_suit, layout.columns, cells
    problem.column_starters = KINGS if layout.kings_only else ALL_CARDS
    board = problem.start
    set_lanes(board.depth, EVERY_LANE, OUT_OF_REACH)
    set_lanes(board.column, EVERY_LANE, AT_HOME)
    board.home = board.cells = board.stacked = board.odd = problem.blocking = 0
    for suit in range(SUIT_COUNT):
        for rank in range(layout.foundations[suit]):
            board.home |= 1 << (SUIT_COUNT * rank + suit)
    for cell in range(MAX_CELLS):
        if layout.cells[cell] != NO_CARD:
            board.cells |= 1 << layout.cells[cell]
    set_lanes(board.depth, board.cells, 0)
    set_lanes(board.column, board.cells, IN_CELL)
    for card in range(DECK):
        problem.uncovers[card] = problem.above[card] = 0
    for column in range(problem.columns):
        _set_up_column(problem, layout, column)
    return DECK - count(board.home), count(problem.blocking)


@kernel
def _set_up_column(problem: Problem, layout: Layout, column: int) -> None:
    board = problem.start
    stub = STUBS_PER_COLUMN * column
    problem.stub_cards[stub] = problem.stub_blocks[stub] = problem.stub_misplaced[stub] = 0
    problem.stub_top[stub] = problem.under[NO_CARD] = below = NO_CARD
    cards = blocks = buried = misplaced = 0
    height = widen(layout.heights[column])
    for row in range(height):
        card = widen(layout.piles[column, row])
        bit = 1 << card
        board.depth[card] = height - 1 - row
        board.column[card] = column
        problem.beneath[card] = cards
        problem.blocking |= bit & blocks
        problem.under[card] = below
        cards |= bit
        misplaced |= higher_ranks(card) & ~cards
        blocks |= higher_in_suit(card)
        if below == NO_CARD:
            board.odd |= bit
        elif bases_of(bit, problem.by_suit) >> below & 1:
            board.stacked |= bit
            board.odd |= (below & 1) << card
        else:
            problem.uncovers[card], buried = problem.beneath[card] & ~buried, problem.beneath[card]
            stub += 1
            problem.stub_cards[stub] = cards
            problem.stub_blocks[stub] = blocks
            problem.stub_misplaced[stub] = misplaced
            problem.stub_top[stub] = card
        below = card
    problem.piles[column] = cards
    for card in each(cards):
        problem.above[card] = cards ^ problem.beneath[card] ^ 1 << card
