"""Lower bounds on the cost of a win: its moves that do not go home.

With unlimited cells nothing beats parking, and no card is parked twice. The cost of that easier
game bounds the real one. It is the *blockers*, which lie above a lower card of their suit and must
always move, plus the fewest *digs*: other cards to park when every suit's next card is covered.
"""

import numpy as np

from toolkit.engine.board import (
    STUBS,
    STUBS_PER_COLUMN,
    break_cards,
    column_of,
    depth_of,
    pile,
    stub_of,
)
from toolkit.engine.cardsets import ALL_CARDS, CLUBS
from toolkit.engine.intrinsics import count, lanes_below, lowest, unsigned, widen
from toolkit.engine.jit import Record, inline, kernel, record_type
from toolkit.engine.layouts import COLUMNS, DECK, SUITS

# Digging only shortens stubs, so their lengths index a table. Even lengths make it largest.
MAX_ENTRIES = 8**4 * 7**4
UNCOUNTED = 255

_STEP = record_type(("cards", np.int64), ("entry", np.int64), ("budget", np.int64))

DIGS = record_type(
    ("stride", np.int64, DECK),  # what a card of a stub adds to the entry
    ("stub_entry", np.int64, STUBS),
    ("counting", _STEP, DECK + 1),
    ("trying", _STEP, SUITS * DECK),
    ("fewest", np.uint8, MAX_ENTRIES),  # the digs for stubs alone, counted on demand
)


@kernel
def forget_digs(digs: Record, puzzle: Record) -> None:
    """Lay out the table for a new starting position."""
    breaks = break_cards(puzzle.start)
    entries = 1
    for column in range(COLUMNS):
        diggable = 0
        for stub in range(STUBS_PER_COLUMN * column, widen(stub_of(puzzle, breaks, column)) + 1):
            diggable = puzzle.stub_cards[stub] & ~puzzle.blocking
            digs.stub_entry[stub] = entries * count(diggable)
        stride, entries = entries, entries * (count(diggable) + 1)
        while diggable:
            digs.stride[lowest(diggable)] = stride
            diggable &= diggable - 1
    for entry in range(entries):
        digs.fewest[entry] = UNCOUNTED
    digs.fewest[0] = 0


@inline
def survey(digs: Record, puzzle: Record, board: Record) -> tuple[int, int, int]:
    """The blockers, the other cards of the stubs, and their entry in the table."""
    breaks = break_cards(board)
    blockers = in_stubs = entry = 0
    for column in range(COLUMNS):
        stub = stub_of(puzzle, breaks, column)
        in_stubs |= puzzle.stub_cards[stub]
        blockers |= pile(board, column) & puzzle.stub_blocks[stub]
        entry += digs.stub_entry[stub]
    blockers = blockers & ~in_stubs | puzzle.blocking & in_stubs
    return blockers, in_stubs & ~blockers, entry


@inline
def _covering(board: Record, cards: int, card: int) -> int:
    above = pile(board, column_of(board, card)) & lanes_below(board.depth, depth_of(board, card))
    return cards & above


@inline
def stub_digs(digs: Record, puzzle: Record, cards: int, entry: int) -> int:
    if digs.fewest[unsigned(entry)] == UNCOUNTED:
        _count_stub_digs(digs, puzzle.start, cards, entry)
    return widen(digs.fewest[unsigned(entry)])


@kernel
def _count_stub_digs(digs: Record, start: Record, cards: int, entry: int) -> None:
    """Fill an entry, and first those that it depends on. Some suit's next card must leave next."""
    height = 0
    while height >= 0:
        step = digs.counting[height]
        step.cards, step.entry = cards, entry
        fewest, missing, missing_entry = UNCOUNTED, 0, 0
        for suit in range(SUITS):
            if cards & CLUBS << suit:
                card = lowest(cards & CLUBS << suit)
                dug = _covering(start, cards, card)
                rest = entry - (count(dug) + 1) * digs.stride[card]
                if dug == 0:  # going home at once never costs more
                    fewest, missing = UNCOUNTED, 0
                if digs.fewest[rest] == UNCOUNTED:
                    missing, missing_entry = dug | 1 << card, rest
                fewest = min(fewest, count(dug) + widen(digs.fewest[rest]))
                if dug == 0:
                    break
        if missing:
            cards, entry, height = cards ^ missing, missing_entry, height + 1
        else:
            digs.fewest[entry] = fewest
            height -= 1
            cards, entry = digs.counting[height].cards, digs.counting[height].entry


@kernel
def _can_clear(digs: Record, puzzle: Record, board: Record, in_stubs: int) -> bool:
    """Whether the first step's budget of digs clears its cards, those of the runs included."""
    height = 1
    while height:
        height -= 1
        step = digs.trying[unsigned(height)]
        cards, entry, budget = step.cards, step.entry, step.budget
        before = 0
        while cards != before and cards & ~in_stubs:
            before = cards
            for suit in range(SUITS):
                card = lowest(cards & CLUBS << suit)
                if card < DECK and not _covering(board, cards, card):
                    cards ^= 1 << card
                    entry -= digs.stride[unsigned(card)] * (in_stubs >> card & 1)
        spare = budget - stub_digs(digs, puzzle, cards & in_stubs, entry)
        if spare >= count(cards & ~in_stubs):
            return True
        for suit in range(SUITS if spare >= 0 else 0):
            card = lowest(cards & CLUBS << suit)
            dug = _covering(board, cards, card) if card < DECK else ALL_CARDS
            if count(dug) <= budget:
                step = digs.trying[unsigned(height)]
                step.cards, step.budget = cards ^ dug, budget - count(dug)
                step.entry = entry - count(dug & in_stubs) * digs.stride[unsigned(card)]
                height += 1
    return False


@inline
def rough_bound(digs: Record, puzzle: Record, board: Record) -> int:
    """The bound without the digs that the runs cause."""
    blockers, in_stubs, entry = survey(digs, puzzle, board)
    return count(blockers) + stub_digs(digs, puzzle, in_stubs, entry)


@kernel
def full_bound(digs: Record, puzzle: Record, board: Record, least: int, most: int) -> int:
    """The cost with unlimited cells, clamped between `least` and `most`."""
    blockers, in_stubs, entry = survey(digs, puzzle, board)
    for bound in range(least, most):
        step = digs.trying[0]
        step.cards = ALL_CARDS & ~(board.home | board.cells | blockers)
        step.entry, step.budget = entry, bound - count(blockers)
        if _can_clear(digs, puzzle, board, in_stubs):
            return bound
    return most
