"""Starting positions as the kernels take them: plain piles of cards, with their rules."""

from collections.abc import Sequence

import numpy as np

from toolkit.engine.jit.decorators import entry
from toolkit.engine.jit.records import Array, Boxed, Record, UInt8, Vector, sized
from toolkit.game import games
from toolkit.game.cards import Deck
from toolkit.game.games import Rules
from toolkit.game.position import Position

# Repeated here because they are compiled in, and the cache's key covers only this package.
DECK = 52
MAX_COLUMNS = 10
MAX_CELLS = 8
SUIT_COUNT = 4
RANK_COUNT = 13
NO_CARD = DECK
assert (games.MAX_COLUMNS, games.MAX_CELLS) == (MAX_COLUMNS, MAX_CELLS)


class Layout(Record):
    piles: Vector[Vector[UInt8]] = sized(MAX_COLUMNS, DECK)
    heights: Vector[UInt8] = sized(MAX_COLUMNS)
    cells: Vector[UInt8] = sized(MAX_CELLS)
    foundations: Vector[UInt8] = sized(SUIT_COUNT)
    columns: UInt8
    by_suit: bool
    kings_only: bool


def pack_position(position: Position, rules: Rules) -> Boxed[Layout]:
    """Kernels do not check their indices, so the position must be valid under these rules."""
    layouts = _empty_layouts(1, rules)
    for column, pile in enumerate(position.columns):
        layouts["piles"][0, column, : len(pile)] = pile
        layouts["heights"][0, column] = len(pile)
    for cell, card in enumerate(position.cells):
        if card is not None:
            layouts["cells"][0, cell] = card
    layouts["foundations"] = position.foundations
    return layouts


def pack_decks(decks: Sequence[Deck] | Array, rules: Rules, cells: int) -> Array:
    """Deal many decks as `toolkit.game.position.deal_out` does. Each row is a boxed layout."""
    cards = np.frombuffer(b"".join(decks), np.uint8) if isinstance(decks, Sequence) else decks
    cards = cards.reshape(-1, DECK)
    layouts = _empty_layouts(len(cards), rules)
    in_columns = sum(rules.heights)
    for column, height in enumerate(rules.heights):
        layouts["piles"][:, column, :height] = cards[:, column : in_columns : rules.columns]
        layouts["heights"][:, column] = height
    layouts["cells"][:, list(rules.cells_dealt_to(cells))] = cards[:, in_columns:]
    return layouts.reshape(-1, 1)


def deal_layouts(deals: Sequence[int], rules: Rules, cells: int) -> Array:
    decks = np.empty((len(deals), DECK), np.uint8)
    _shuffle(np.array(deals, np.int64), decks, np.empty(DECK, np.uint8))
    return pack_decks(decks, rules, cells)


def with_cells_closed_up(layouts: Array) -> tuple[Array, Array]:
    """Rows of boxed layouts with their parked cards in the first cells, and how many each has."""
    closed = layouts.copy()
    closed["cells"].sort()
    return closed, (closed["cells"] != NO_CARD).sum(axis=(1, 2))


def _empty_layouts(count: int, rules: Rules) -> Vector[Layout]:
    layouts = Layout.zeros(count)
    layouts["cells"], layouts["columns"] = NO_CARD, rules.columns
    layouts["by_suit"], layouts["kings_only"] = rules.builds_in_suit, rules.kings_only
    return layouts


@entry
def _shuffle(deals: Array, decks: Array, undealt: Array) -> None:
    """A compiled copy of `toolkit.game.numbering.shuffled_deck`."""
    for row in range(len(deals)):
        number = deals[row]
        for card in range(DECK):
            undealt[card] = card
        state = number & 0xFFFFFFFF
        for dealt in range(DECK):
            state = (214013 * state + 2531011) & 0xFFFFFFFF
            high = state >> 16
            draw = (
                high & 0x7FFF if number < 2**31 else high | 0x8000 if number < 2**32 else high + 1
            )
            left = DECK - dealt
            decks[row, dealt] = undealt[draw % left]
            undealt[draw % left] = undealt[left - 1]
