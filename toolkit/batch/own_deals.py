"""A store's own deals as they travel to workers, which have no disk. No polars here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from toolkit.errors import InputError
from toolkit.formats.boards import parse_board
from toolkit.game.cards import DECK_SIZE, Deck, card_name
from toolkit.game.games import MAX_CELLS, Game
from toolkit.game.numbering import layout
from toolkit.game.position import Position, deal_out
from toolkit.wording import counted

_NAMES = [card_name(card) for card in range(DECK_SIZE)]
_CARDS = {name: card for card, name in enumerate(_NAMES)}


def deck_text(deck: Deck) -> str:
    """As `boards` keeps it. Quicker than `card_names`, for a million of them."""
    return " ".join([_NAMES[card] for card in deck])


class OwnDeal(NamedTuple):
    """A row of `boards`, which has either a deck or a board."""

    deal: int
    deck: str | None
    board: str | None

    def start(self, game: Game, cells: int | None) -> Deck | Position:
        """With None for `cells`, a position has as many as its board states."""
        if self.board is None:
            return bytes(map(_CARDS.__getitem__, str(self.deck).split()))
        position = parse_board(self.board, game=game)
        return position if cells is None else _with_cells(position, cells)


# What a task works on: the number of one of Microsoft's deals, or one of a store's own.
Item: TypeAlias = int | OwnDeal


def number_of(item: Item) -> int:
    return item if isinstance(item, int) else item.deal


def starts_of(items: Sequence[Item], game: Game, cells: int) -> list[Deck | Position] | None:
    """None for Microsoft's deals, which the engine deals itself."""
    return [item.start(game, cells) for item in items if isinstance(item, OwnDeal)] or None


def position_of(item: Item, game: Game, cells: int | None) -> Position:
    if isinstance(item, int):
        return layout(item, cells, game)
    start = item.start(game, cells)
    return start if isinstance(start, Position) else deal_out(start, game.rules, cells)


def _with_cells(position: Position, cells: int) -> Position:
    """Cards keep their cells if those all exist, and else take the first ones."""
    cards = [card for card in position.cells if card is not None]
    if len(cards) > cells:
        raise InputError(f"it has {counted(len(cards), 'card')} in cells, too many for {cells}")
    do_fit = all(card is None for card in position.cells[cells:])
    slots = [*(position.cells if do_fit else cards), *[None] * MAX_CELLS]
    return replace(position, cells=tuple(slots[:cells]))
