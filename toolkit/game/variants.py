"""The two games, and the numbers of cells that they can be played with."""

import re
from enum import StrEnum

from toolkit.errors import InputError

COLUMNS = 8
DEFAULT_CELLS = 4
MAX_CELLS = 8


class Game(StrEnum):
    FREECELL = "freecell"
    BAKERS = "bakers"

    @property
    def label(self) -> str:
        return "FreeCell" if self is Game.FREECELL else "Baker's Game"


def parse_game(name: str) -> Game:
    letters = re.sub(r"[\W_]", "", name.lower()).removesuffix("game")
    try:
        return Game(letters)
    except ValueError:
        raise InputError(f"unknown game {name!r}: choose freecell or bakers") from None


def check_cells(cells: int) -> int:
    if not 0 <= cells <= MAX_CELLS:
        raise InputError(f"{cells} cells: choose from 0 to {MAX_CELLS}")
    return cells
