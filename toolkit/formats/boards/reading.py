"""What a board was read as."""

from dataclasses import dataclass

from toolkit.game.position import Position


@dataclass(frozen=True, slots=True)
class Reading:
    """`notes` tell what was guessed. `is_deck` if the cards came in no columns, and were dealt."""

    position: Position
    notes: list[str]
    is_deck: bool = False
