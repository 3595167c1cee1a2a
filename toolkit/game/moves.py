"""Places and moves, named as in standard notation."""

from dataclasses import dataclass
from typing import TypeAlias

from toolkit.errors import DealsError
from toolkit.game.cards import SUITS

# A column ("1"), a cell ("a"), home ("h"), or one suit's foundation as a source ("hs").
Place: TypeAlias = str

COLUMN_NAMES = "12345678"
CELL_NAMES = "abcdefgi"
HOME = "h"

COLUMN_INDEX = {name: index for index, name in enumerate(COLUMN_NAMES)}
CELL_INDEX = {name: index for index, name in enumerate(CELL_NAMES)}
FOUNDATION_SUIT = {HOME + letter.lower(): suit for suit, letter in enumerate(SUITS)}


class IllegalMoveError(DealsError):
    """The rules forbid a move. The message says why."""


@dataclass(frozen=True, slots=True)
class Move:
    """`size` is the number of cards; None leaves it to the position, as notation mostly does."""

    source: Place
    target: Place
    size: int | None = None

    def __str__(self) -> str:
        return self.source + self.target + (f"v{self.size:x}" if self.size else "")

    @property
    def leaves_home(self) -> bool:
        return self.source.startswith(HOME)


def place_name(place: Place) -> str:
    if place in COLUMN_INDEX:
        return f"column {place}"
    return f"cell {place}" if place in CELL_INDEX else "home"
