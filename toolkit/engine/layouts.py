"""Starting positions as the kernels take them: plain piles of cards."""

from collections.abc import Sequence

import numpy as np

from toolkit.engine.jit import Array, Boxed, Record, entry, kernel, record_type
from toolkit.errors import InputError
from toolkit.game.position import Position

DECK = 52
COLUMNS = 8
MAX_CELLS = 8
SUITS = 4
RANKS = 13
NO_CARD = DECK

LAYOUT = record_type(
    ("piles", np.uint8, (COLUMNS, DECK)),
    ("heights", np.uint8, COLUMNS),
    ("cells", np.uint8, MAX_CELLS),
    ("foundations", np.uint8, SUITS),
)


def pack_position(position: Position) -> Boxed:
    """Kernels do not check their indices, so this makes sure of the deck."""
    in_play = [card for pile in (*position.columns, position.cells) for card in pile]
    heights = enumerate(position.foundations)
    at_home = [SUITS * rank + suit for suit, height in heights for rank in range(height)]
    cards = sorted(card for card in in_play + at_home if card is not None)
    shape = len(position.columns), len(position.foundations)
    if cards != list(range(DECK)) or shape != (COLUMNS, SUITS) or min(position.foundations) < 0:
        raise InputError("a position must have eight columns, four foundations and each card once")
    layouts = np.zeros(1, LAYOUT)
    layout = layouts[0]
    for column, pile in enumerate(position.columns):
        layout["piles"][column, : len(pile)] = pile
        layout["heights"][column] = len(pile)
    layout["cells"] = NO_CARD
    for cell, card in enumerate(position.cells):
        if card is not None:
            layout["cells"][cell] = card
    layout["foundations"] = position.foundations
    return layouts


def deal_layouts(deals: Sequence[int]) -> list[Boxed]:
    layouts = np.zeros(len(deals), LAYOUT)
    _deal_all(np.array(deals, np.int64), layouts, np.empty(DECK, np.uint8))
    return list(layouts.reshape(-1, 1))


@entry
def _deal_all(deals: Array, layouts: Array, deck: Array) -> None:
    for index in range(len(deals)):
        _deal(deals[index], layouts[index], deck)


@kernel
def _deal(number: int, layout: Record, deck: Array) -> None:
    """The compiled twin of `toolkit.game.numbering.layout`."""
    for card in range(DECK):
        deck[card] = card
    state = number & 0xFFFFFFFF
    for dealt in range(DECK):
        state = (214013 * state + 2531011) & 0xFFFFFFFF
        high = state >> 16
        draw = high & 0x7FFF if number < 2**31 else high | 0x8000 if number < 2**32 else high + 1
        left = DECK - dealt
        index = draw % left
        layout.piles[dealt % COLUMNS, dealt // COLUMNS] = deck[index]
        layout.heights[dealt % COLUMNS] += 1
        deck[index] = deck[left - 1]
    for cell in range(MAX_CELLS):
        layout.cells[cell] = NO_CARD
