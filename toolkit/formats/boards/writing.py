"""Writing a position. `parse_board` reads each format back."""

from collections.abc import Callable
from enum import StrEnum
from itertools import zip_longest

from toolkit.formats.boards.solvitaire import write_json
from toolkit.game.cards import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    RANK_LETTERS,
    SPADES,
    SUIT_LETTERS,
    Card,
    card_name,
    card_names,
    make_card,
)
from toolkit.game.games import DEFAULT_CELLS
from toolkit.game.moves import CELL_NAMES, COLUMN_NAMES
from toolkit.game.position import Position


class BoardFormat(StrEnum):
    BOARD = "board"
    COLUMNS = "columns"
    JSON = "json"


def write_board(position: Position, board_format: BoardFormat = BoardFormat.BOARD) -> str:
    """A position as players see it, as fc-solve's input, or as Solvitaire's JSON."""
    match BoardFormat(board_format):
        case BoardFormat.BOARD:
            return draw(position)
        case BoardFormat.COLUMNS:
            return "\n".join(_fc_solve_input(position) + _cell_count(position))
        case BoardFormat.JSON:
            return write_json(position)


def draw(position: Position, paint: Callable[[Card], str] = card_name) -> str:
    """The cells and foundations, then the rows under their columns' numbers."""

    def face(card: Card | None, absent: str = "--") -> str:
        return absent if card is None else paint(card)

    cells = [f"{name}:{face(card)}" for name, card in zip(CELL_NAMES, position.cells, strict=False)]
    tops = [
        make_card(rank, suit) if rank else None for suit, rank in enumerate(position.foundations)
    ]
    lines = [*_cell_count(position), "Home:  " + " ".join(map(face, tops))]
    lines += ["Cells: " + " ".join(cells)] if cells else []
    lines += ["", " " + "   ".join(COLUMN_NAMES[: len(position.columns)])]
    # A dot holds each gap, so that the board survives a chat or a page that collapses spaces.
    for row in zip_longest(*position.columns):
        lines.append("  ".join(face(card, " .") for card in row).rstrip(" ."))
    return "\n".join(lines)


def fc_solve_state(position: Position) -> list[str]:
    """The lines with which fc-solve prints a position under `-p -t`."""
    cells = "".join(f"{'' if card is None else card_name(card):>4}" for card in position.cells)
    columns = [f": {card_names(column)}" for column in position.columns]
    return [_foundations(position) + " ", "Freecells:" + cells, *columns]


def _fc_solve_input(position: Position) -> list[str]:
    columns = list(map(card_names, position.columns))
    if [len(column) for column in position.columns] == [7, 7, 7, 7, 6, 6, 6, 6]:
        return columns
    cells = ["-" if card is None else card_name(card) for card in position.cells]
    marked = [f": {column}".rstrip() for column in columns]
    return [_foundations(position), " ".join(["Freecells:", *cells]), *marked]


def _foundations(position: Position) -> str:
    return "Foundations: " + " ".join(
        f"{SUIT_LETTERS[suit]}-{('0' + RANK_LETTERS)[position.foundations[suit]]}"
        for suit in (HEARTS, CLUBS, DIAMONDS, SPADES)
    )


def _cell_count(position: Position) -> list[str]:
    # fc-solve stops reading after the last column, so this line may follow its input.
    return [] if len(position.cells) == DEFAULT_CELLS else [f"Cell count: {len(position.cells)}"]
