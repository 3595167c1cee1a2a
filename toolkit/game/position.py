"""Where every card is."""

from dataclasses import dataclass

from toolkit.game.cards import KING, Card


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
