"""Where every card is."""

from dataclasses import dataclass

from toolkit.game.cards import DECK_SIZE, KING, Card, Deck
from toolkit.game.games import Rules, check_cells


@dataclass(frozen=True, slots=True)
class Position:
    """`columns` end with their exposed card; an empty cell is None; `foundations` gives the
    highest rank at home for clubs, diamonds, hearts and spades."""

    columns: tuple[tuple[Card, ...], ...]
    cells: tuple[Card | None, ...]
    foundations: tuple[int, ...] = (0, 0, 0, 0)

    @property
    def is_won(self) -> bool:
        return all(rank == KING for rank in self.foundations)


def deal_out(deck: Deck, rules: Rules, cells: int | None = None) -> Position:
    """Deal left to right across the columns, and the last cards into the game's cells."""
    slots: list[Card | None] = [None] * (rules.cells if cells is None else check_cells(cells))
    in_columns = DECK_SIZE - len(rules.dealt_cells)
    for cell, card in zip(rules.cells_dealt_to(len(slots)), deck[in_columns:], strict=True):
        slots[cell] = card
    columns = (deck[column : in_columns : rules.columns] for column in range(rules.columns))
    return Position(tuple(map(tuple, columns)), tuple(slots))
