"""The distance network's input features: the rows of weights that a position or a move selects.

A position's rows are summed in *groups*: one for each column, and one for the cells and the rest.
"""

from math import prod

from toolkit.engine.bounds.pattern_database import PatternDatabase, extra_moves, stub_summary
from toolkit.engine.eval.distance.card_features import (
    BASES_DIGITS,
    BRIEFS,
    CARD_FEATURES,
    IN_BRIEF,
    RELATIVES_DIGITS,
    extract_card_features,
)
from toolkit.engine.eval.features import (
    EXIT,
    LENGTHS,
    OVER,
    RANK_OR_NONE,
    RUN,
    SPACES,
    Rows,
    lowest_rank,
)
from toolkit.engine.jit.decorators import inline
from toolkit.engine.jit.intrinsics import (
    LANES,
    copy_lanes,
    count,
    highest,
    lanes_below,
    lanes_equal,
    lowest,
    set_lanes,
    unsigned,
    widen,
)
from toolkit.engine.jit.records import Record, UInt8, UInt16, UInt64, Vector, sized
from toolkit.engine.position.bitboards import CLUBS
from toolkit.engine.position.board import (
    AT_HOME,
    Board,
    Problem,
    bottom_cards,
    break_cards,
    column_of,
    depth_of,
    pile,
    stub_of,
)
from toolkit.engine.position.layouts import DECK, MAX_COLUMNS, NO_CARD, RANK_COUNT, SUIT_COUNT
from toolkit.engine.position.moves import (
    CARD_MASK,
    EMPTY_COLUMN,
    IN_PLACE_OF,
    TO_HOME,
    card_of,
    target_of,
)

MOST_EXTRA_MOVES = 15
FEW = 4

_rows = Rows(EXIT)  # the rows before it describe stubs and runs, as in the other networks
BASES_ROW = _rows.take(prod(BASES_DIGITS))  # these two are from `card_features`
RELATIVES_ROW = _rows.take(prod(RELATIVES_DIGITS))
COLUMN_SPACE = _rows.take(2 * SPACES * FEW)  # whether a column is useful (see `bounds`), and SPACE
SPACE = _rows.take(SPACES * FEW)  # empty cells and empty columns
EXTRA_MOVES = _rows.take(MOST_EXTRA_MOVES + 1)
BLOCKERS = _rows.take(DECK + 1)
FOUNDATION = _rows.take(RANK_OR_NONE)  # its height
POSITION_ROWS = _rows.end
# Where each feature is in `Features.of_columns` and `of_others`.
RUN_AT, OVER_AT, USEFUL_AT, COLUMN_FEATURES = range(4)
SPACE_AT, EXTRA_MOVES_AT, BLOCKERS_AT, FOUNDATIONS_AT = range(4)
OTHER_FEATURES = FOUNDATIONS_AT + SUIT_COUNT

ONTO_BASE, ONTO_OWN_COLUMN, CLEARING, TO_EMPTY_COLUMN, TO_FOUNDATION, TARGETS = range(6)
# The cards that a move involves, and then its other features, as they are in `Features.of_move`.
MOVED, UNCOVERED, BASE, PARKED_FROM_SOURCE, PARKED_FROM_TARGET, ROLES = range(6)
KIND_AT, SPENT_AT, LEAVING_AT, LANDING_AT, HEIGHT_AT, MOVE_FEATURES = range(ROLES, ROLES + 6)
HEIGHTS = 6
_rows = Rows()
ROLE = _rows.take(ROLES * BRIEFS)
MOVE_KIND = _rows.take(TARGETS * FEW**3)  # the target, how the card lay, the cards parked from each
SPENT = _rows.take(SPACES * FEW * FEW * 2)  # SPACE, the cards parked, whether a cell is freed
LEAVING = _rows.take(RANK_COUNT * RANK_OR_NONE * 3)  # its rank, its low, why it has to move
LANDING = _rows.take(RANK_COUNT * RANK_OR_NONE * 2)  # its rank, its new low, whether it will block
HEIGHT = _rows.take(TARGETS * HEIGHTS * HEIGHTS)  # the cards beneath it, before and afterwards
MOVE_ROWS = _rows.end


class Features(Record):
    """Of the position, and the move, that were last extracted."""

    of_cards: Vector[Vector[UInt16]] = sized(CARD_FEATURES, LANES)
    low: Vector[UInt8] = sized(LANES)  # the lowest rank beneath each card
    low_at_start: Vector[UInt8] = sized(LANES)
    stubs: Vector[UInt64] = sized(MAX_COLUMNS)
    piles: Vector[int] = sized(AT_HOME + 1)  # by `Board.column`; 0 for the cells and home
    of_columns: Vector[Vector[UInt16]] = sized(MAX_COLUMNS, COLUMN_FEATURES)
    of_others: Vector[UInt16] = sized(OTHER_FEATURES)
    of_move: Vector[int] = sized(MOVE_FEATURES)
    exposed: int
    blockers: int
    summary: int  # these two are from the relaxation of the stubs alone
    extra_moves: int
    space: int


@inline
def start_features(features: Features, problem: Problem) -> None:
    for card in range(DECK):
        features.low_at_start[card] = lowest_rank(problem.beneath[card])


@inline
def extract_position(
    features: Features, stubs: PatternDatabase, problem: Problem, board: Board
) -> None:
    free = problem.cells - count(board.cells)
    features.space = space = free * FEW + min(problem.columns - count(bottom_cards(board)), FEW - 1)
    breaks, features.exposed = break_cards(board), lanes_equal(board.depth, 0)
    blockers = in_stubs = pattern = 0
    copy_lanes(features.low, features.low_at_start)
    set_lanes(features.low, board.cells, RANK_COUNT)
    for column in range(problem.columns):
        features.stubs[column] = stub = stub_of(problem, breaks, column)
        stub_cards = problem.stub_cards[stub]
        features.piles[column] = cards = pile(board, column)
        run, low = cards & ~stub_cards, lowest_rank(stub_cards)
        blocking = run & problem.stub_blocks[stub]
        set_lanes(features.low, run, low)
        blockers |= blocking
        in_stubs |= stub_cards
        pattern += stubs.stub_pattern[stub]
        head = highest(run) if run and not stub_cards else widen(problem.stub_top[stub])
        shape = ((stub_cards != 0) * RANK_OR_NONE + (head >> 2)) * LENGTHS
        over = (low * RANK_OR_NONE + lowest_rank(run)) * 3
        features.of_columns[column, RUN_AT] = RUN + shape + min(count(run), LENGTHS - 1)
        features.of_columns[column, OVER_AT] = OVER + over + min(count(blocking), 2)
    features.blockers = blockers = blockers | problem.blocking & in_stubs
    extract_card_features(features.of_cards, board.depth, board.column, features.low, blockers)
    features.summary = summary = stub_summary(stubs, problem, in_stubs & stubs.counted, pattern)
    features.extra_moves = extra_moves(summary)
    for column in range(problem.columns):
        is_useful = summary >> column & 1
        features.of_columns[column, USEFUL_AT] = COLUMN_SPACE + is_useful * SPACES * FEW + space
    features.of_others[SPACE_AT] = SPACE + space
    features.of_others[EXTRA_MOVES_AT] = EXTRA_MOVES + min(features.extra_moves, MOST_EXTRA_MOVES)
    features.of_others[BLOCKERS_AT] = BLOCKERS + count(blockers)
    for suit in range(SUIT_COUNT):
        features.of_others[FOUNDATIONS_AT + suit] = FOUNDATION + count(board.home & CLUBS << suit)


@inline
def _in_role(features: Features, role: int, cards: int) -> None:
    """`cards` holds the one card that has this role, or none."""
    row = features.of_cards[IN_BRIEF, unsigned(lowest(cards | 1 << NO_CARD))]
    features.of_move[role] = ROLE + role * BRIEFS + row


@inline
def extract_move(features: Features, board: Board, move: int) -> None:
    """For a move of the position that was last extracted."""
    card, target = card_of(move), target_of(move)
    base, from_cell = target & CARD_MASK, board.cells >> card & 1
    source = features.piles[unsigned(column_of(board, card))]
    onto = features.piles[unsigned(column_of(board, base))]
    clears = target >= IN_PLACE_OF
    on_card, on_base = depth_of(board, card), (depth_of(board, base) + clears) * (base < NO_CARD)
    kind = CLEARING if clears else ONTO_OWN_COLUMN if onto >> card & 1 else ONTO_BASE
    kind = TO_EMPTY_COLUMN if target == EMPTY_COLUMN else kind
    kind = TO_FOUNDATION if target == TO_HOME else kind
    _in_role(features, MOVED, 1 << card)
    _in_role(features, UNCOVERED, source & lanes_equal(board.depth, on_card + 1))
    _in_role(features, BASE, onto & 1 << base)
    _in_role(features, PARKED_FROM_SOURCE, source & features.exposed * (on_card > 0))
    _in_role(features, PARKED_FROM_TARGET, onto & features.exposed * (on_base > 0))

    # How the card lay: as a break, on a base, at the bottom, or in a cell.
    lay = from_cell * 3 + (board.stacked >> card & 1) + 2 * (bottom_cards(board) >> card & 1)
    placement = ((kind * FEW + lay) * FEW + min(on_card, FEW - 1)) * FEW + min(on_base, FEW - 1)
    spent = (features.space * FEW + min(on_card + on_base, FEW - 1)) * 2 + from_cell
    beneath = onto & ~lanes_below(board.depth, on_base)
    ranks, lower_in_suit = (card >> 2) * RANK_OR_NONE, CLUBS << (card & 3) & (1 << card) - 1
    is_useful = features.summary >> column_of(board, card) & 1 & ~from_cell
    why = max(is_useful, 2 * (features.blockers >> card & 1))
    leaving = (ranks + features.low[unsigned(card)]) * 3 + why
    landing = (ranks + lowest_rank(beneath)) * 2 + (beneath & lower_in_suit != 0)
    left = min(max(count(source) - on_card - 1, 0), HEIGHTS - 1)
    height = (kind * HEIGHTS + left) * HEIGHTS + min(count(beneath), HEIGHTS - 1)
    features.of_move[KIND_AT] = MOVE_KIND + placement
    features.of_move[SPENT_AT] = SPENT + spent
    features.of_move[LEAVING_AT] = LEAVING + leaving
    features.of_move[LANDING_AT] = LANDING + landing
    features.of_move[HEIGHT_AT] = HEIGHT + height
