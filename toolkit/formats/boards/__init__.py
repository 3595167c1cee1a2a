"""Boards: positions as people and other programs write them."""

import re
from pathlib import Path

from toolkit.formats.boards.arrangement import Orientation
from toolkit.formats.boards.solvitaire import parse_json
from toolkit.formats.boards.text import parse_text
from toolkit.formats.boards.writing import BoardFormat, write_board
from toolkit.formats.typed_text import COMMENT, plain_lines, read_text
from toolkit.game.games import Game
from toolkit.game.position import Position

__all__ = ["BoardFormat", "Orientation", "parse_board", "read_board", "write_board"]

_OPENS_JSON = re.compile(r"\s*(\{|\[\s*(\[|\{|$))")
_NUMBER_SIGN = re.compile(r"(?<=[a-z] )#(?=\d ?:)")  # as in "Column #1:"


def parse_board(
    text: str,
    *,
    game: Game = Game.FREECELL,
    cells: int | None = None,
    orientation: Orientation | None = None,
) -> Position:
    """The position that a board describes, or an InputError that says what is wrong with it.

    `cells` defaults to the number that the board states, else to four. `orientation` is needed
    only where the lines could be either rows or columns.
    """
    lines = [COMMENT.sub("#", _NUMBER_SIGN.sub("", line)) for line in plain_lines(text)]
    for title_lines, line in enumerate(lines):
        if _OPENS_JSON.match(line):
            # A title is blanked rather than dropped, so that errors name the right line.
            body = "\n".join(line.removesuffix("#") for line in lines[title_lines:])
            return parse_json("\n" * title_lines + body, cells)
    return parse_text(lines, cells, orientation and Orientation(orientation))


def read_board(
    path: Path | str,
    *,
    game: Game = Game.FREECELL,
    cells: int | None = None,
    orientation: Orientation | None = None,
) -> Position:
    """`parse_board` for a file, or for standard input if `path` is `-`."""
    return parse_board(read_text(Path(path)), game=game, cells=cells, orientation=orientation)
