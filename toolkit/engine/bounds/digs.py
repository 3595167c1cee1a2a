"""Lower bounds on the cost of a win: its moves that do not go home.

With unlimited cells nothing beats parking, and no card is parked twice. The cost of that easier
game bounds the real one. It is the *blockers*, which lie above a lower card of their suit and must
always move, plus the fewest *digs*: other cards to park when every suit's next card is covered.

Leaving cards out only makes that game easier. Runs on the floor are left out: they seldom add a
dig, and without them most positions share their count with many others.
"""

from typing import NamedTuple

import numpy as np

from toolkit.engine.bounds.stub_digs import STUB_DIGS, lay_out, stub_digs
from toolkit.engine.intrinsics import count, lowest, unsigned, widen
from toolkit.engine.jit import Boxed, Record, entry, inline, kernel, record_type
from toolkit.engine.position.board import break_cards, cards_above, column_of, pile, stub_of
from toolkit.engine.position.cardsets import ALL_CARDS, CLUBS
from toolkit.engine.position.layouts import DECK, MAX_COLUMNS, SUIT_COUNT

MEMO_BITS = 16
PLANES = 4
assert MAX_COLUMNS < 2**PLANES - 1

# What is known of the digs that some cards need. The key is exact: see `_describe`.
_MEMO = record_type(
    ("key", np.int64, PLANES), ("epoch", np.int32), ("least", np.int16), ("most", np.int16)
)
_STEP = record_type(
    ("cards", np.int64), ("place", np.int64), ("budget", np.int64), ("suit", np.int64)
)
DIGS = record_type(
    ("epoch", np.int32),  # counts starting positions, so that the memo need not be emptied
    ("planes", np.int64, PLANES),
    ("steps", _STEP, DECK),
    ("memo", _MEMO, 1 << MEMO_BITS),
    ("stubs", STUB_DIGS),
)


class Survey(NamedTuple):
    blockers: int
    in_stubs: int  # these two sets leave out the blockers
    in_runs: int
    place: int


@entry
def starting_bound(boxed_digs: Boxed, puzzles: Boxed) -> int:
    """Forget all about earlier starting positions, and bound the cost of this one."""
    digs, puzzle = boxed_digs[0], puzzles[0]
    digs.epoch += 1
    lay_out(digs.stubs, puzzle)
    found = survey(digs, puzzle, puzzle.start)
    return full_bound(digs, puzzle, puzzle.start, found, rough_bound(digs, puzzle, found), DECK)


@inline
def survey(digs: Record, puzzle: Record, board: Record) -> Survey:
    breaks = break_cards(board)
    blocking = in_stubs = in_piles = place = 0
    for column in range(puzzle.columns):
        stub = stub_of(puzzle, breaks, column)
        cards = pile(board, column)
        in_stubs |= puzzle.stub_cards[stub]
        in_piles |= cards * (puzzle.stub_cards[stub] != 0)
        blocking |= cards & puzzle.stub_blocks[stub]
        place += digs.stubs.stub_place[stub]
    blocking = blocking & ~in_stubs | puzzle.blocking & in_stubs
    in_runs = in_piles & ~in_stubs & ~blocking
    return Survey(count(blocking), in_stubs & digs.stubs.counted, in_runs, place)


@inline
def rough_bound(digs: Record, puzzle: Record, found: Survey) -> int:
    """The bound without the digs that runs add."""
    return found.blockers + stub_digs(digs.stubs, puzzle, found.in_stubs, found.place)


@kernel
def full_bound(
    digs: Record, puzzle: Record, board: Record, found: Survey, least: int, most: int
) -> int:
    """The bound, clamped between `least` and `most`."""
    _describe(digs, board, found.in_runs)
    bound = least
    while bound < most and not _can_clear(digs, puzzle, board, found, bound - found.blockers):
        bound += 1
    return bound


@inline
def _describe(digs: Record, board: Record, in_runs: int) -> None:
    """Four bits a card: one more than its column if it is in a run, and else all ones."""
    first = second = third = fourth = ALL_CARDS & ~in_runs
    while in_runs:
        card = lowest(in_runs)
        in_runs &= in_runs - 1
        code = column_of(board, card) + 1
        first |= (code & 1) << card
        second |= (code >> 1 & 1) << card
        third |= (code >> 2 & 1) << card
        fourth |= (code >> 3) << card
    digs.planes[0], digs.planes[1], digs.planes[2], digs.planes[3] = first, second, third, fourth


@inline
def _recall(digs: Record, cards: int) -> Record:
    """The memo of some of the described cards. It replaces any other in its slot."""
    code = 0
    for plane in range(PLANES):
        code = (code ^ code >> 32 ^ cards & digs.planes[plane]) * 0x2545F4914F6CDD1D
    memo = digs.memo[unsigned(code >> (64 - MEMO_BITS) & (1 << MEMO_BITS) - 1)]
    differences = widen(memo.epoch) ^ widen(digs.epoch)
    for plane in range(PLANES):
        differences |= memo.key[plane] ^ cards & digs.planes[plane]
    if differences:
        memo.epoch, memo.least, memo.most = digs.epoch, 0, DECK
        for plane in range(PLANES):
            memo.key[plane] = cards & digs.planes[plane]
    return memo


@inline
def _can_clear(digs: Record, puzzle: Record, board: Record, found: Survey, budget: int) -> bool:
    """Whether so many digs are enough: a depth-first search over which suit to dig for next."""
    cards, place, height = found.in_stubs | found.in_runs, found.place, 0
    while True:
        spare = budget - stub_digs(digs.stubs, puzzle, cards & found.in_stubs, place)
        if spare >= count(cards & found.in_runs):
            break
        if spare >= 0:
            memo = _recall(digs, cards)
            if memo.most <= budget:
                break
            if memo.least <= budget:
                step = digs.steps[unsigned(height)]
                step.cards, step.place, step.budget, step.suit = cards, place, budget, 0
                height += 1
        while height and digs.steps[unsigned(height - 1)].suit == SUIT_COUNT:
            height -= 1
            _recall(digs, digs.steps[height].cards).least = digs.steps[height].budget + 1
        if height == 0:
            return False
        cards, place, budget = _dig(digs, board, found.in_stubs, digs.steps[unsigned(height - 1)])
    for step in digs.steps[:height]:
        _recall(digs, step.cards).most = step.budget
    return True


@inline
def _dig(digs: Record, board: Record, in_stubs: int, step: Record) -> tuple[int, int, int]:
    """The cards, place and budget after the step's next suit is uncovered and all that can has
    gone home. Nothing beats a suit that is uncovered already."""
    cards, place = step.cards, step.place
    card = lowest(cards & CLUBS << step.suit)
    step.suit += 1
    if card >= DECK:
        return cards, place, -1
    dug = cards & cards_above(board, card)
    if dug == 0:
        step.suit = SUIT_COUNT
    place -= count(dug & in_stubs) * digs.stubs.stride[unsigned(card)]
    cards ^= dug
    before = 0
    while cards != before and cards & ~in_stubs and count(dug) <= step.budget:
        before = cards
        for suit in range(SUIT_COUNT):
            card = lowest(cards & CLUBS << suit)
            if card < DECK and not cards & cards_above(board, card):
                cards ^= 1 << card
                place -= digs.stubs.stride[unsigned(card)] * (in_stubs >> card & 1)
    return cards, place, step.budget - count(dug)
