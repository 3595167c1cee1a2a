"""The fewest digs that clear the stubs alone, in a table that is filled on demand.

See `digs` for the terms. Digging only shortens stubs, so their lengths give a *place* in the
table. Blockers are left out of the lengths, and of every set of cards here.
"""

import numpy as np

from toolkit.engine.intrinsics import count, lowest, unsigned, widen
from toolkit.engine.jit import Record, inline, kernel, record_type
from toolkit.engine.position.board import STUBS, STUBS_PER_COLUMN, break_cards, cards_above, stub_of
from toolkit.engine.position.cardsets import CLUBS
from toolkit.engine.position.layouts import DECK, SUIT_COUNT

# Enough for any eight columns. A further one that does not fit is left out, which is sound.
MAX_PLACES = 8**4 * 7**4
UNCOUNTED = 255

STUB_DIGS = record_type(
    ("counted", np.int64),  # the cards of the stubs that have a part in the place
    ("stride", np.int64, DECK),  # what a card adds to the place
    ("stub_place", np.int64, STUBS),
    ("waiting", np.int64, (DECK + 1, 2)),  # the cards and place of each count under way
    ("fewest", np.uint8, MAX_PLACES),
)


@kernel
def lay_out(table: Record, puzzle: Record) -> None:
    """Empty the table for a new starting position."""
    breaks = break_cards(puzzle.start)
    places, table.counted = 1, 0
    for column in range(puzzle.columns):
        longest = widen(stub_of(puzzle, breaks, column))
        cards = puzzle.stub_cards[longest] & ~puzzle.blocking
        cards *= places * (count(cards) + 1) <= MAX_PLACES
        table.counted |= cards
        for stub in range(STUBS_PER_COLUMN * column, longest + 1):
            table.stub_place[stub] = places * count(cards & puzzle.stub_cards[stub])
        stride, places = places, places * (count(cards) + 1)
        while cards:
            table.stride[lowest(cards)] = stride
            cards &= cards - 1
    for place in range(places):
        table.fewest[unsigned(place)] = UNCOUNTED
    table.fewest[0] = 0


@inline
def stub_digs(table: Record, puzzle: Record, cards: int, place: int) -> int:
    if table.fewest[unsigned(place)] == UNCOUNTED:
        _count(table, puzzle.start, cards, place)
    return widen(table.fewest[unsigned(place)])


@kernel
def _count(table: Record, start: Record, cards: int, place: int) -> None:
    """Fill a place, and first those that it depends on: some suit's lowest card must go next."""
    height = 0
    while height >= 0:
        table.waiting[height, 0], table.waiting[height, 1] = cards, place
        fewest, missing, missing_place = UNCOUNTED, 0, 0
        for suit in range(SUIT_COUNT):
            if not cards & CLUBS << suit:
                continue
            card = lowest(cards & CLUBS << suit)
            dug = cards & cards_above(start, card)
            rest = place - (count(dug) + 1) * table.stride[card]
            if dug == 0:  # going home at once never costs more, so no other suit matters
                fewest, missing = UNCOUNTED, 0
            if table.fewest[rest] == UNCOUNTED:
                missing, missing_place = dug | 1 << card, rest
            fewest = min(fewest, count(dug) + widen(table.fewest[rest]))
            if dug == 0:
                break
        if missing:
            cards, place, height = cards ^ missing, missing_place, height + 1
        else:
            table.fewest[place] = fewest
            height -= 1
            cards, place = table.waiting[height, 0], table.waiting[height, 1]
