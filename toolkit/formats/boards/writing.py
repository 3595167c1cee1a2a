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
from toolkit.game.games import Game, Rules
from toolkit.game.moves import CELL_NAMES, COLUMN_NAMES
from toolkit.game.position import Position, deck_of


class BoardFormat(StrEnum):
    BOARD = "board"
    COLUMNS = "columns"
    JSON = "json"


def write_board(
    position: Position, board_format: BoardFormat = BoardFormat.BOARD, game: Game = Game.FREECELL
) -> str:
    """A position as players see it, as fc-solve's input, or as Solvitaire's JSON."""
    match BoardFormat(board_format):
        case BoardFormat.BOARD:
            return draw(position, game)
        case BoardFormat.COLUMNS:
            return "\n".join(
                _fc_solve_input(position, game.rules) + _cell_count(position, game.rules)
            )
        case BoardFormat.JSON:
            return write_json(position, game.rules)


def draw(position: Position, game: Game, paint: Callable[[Card], str] = card_name) -> str:
    """The cells and foundations, then the rows under their columns' numbers."""

    def face(card: Card | None, absent: str = "--") -> str:
        return absent if card is None else paint(card)

    cells = [f"{name}:{face(card)}" for name, card in zip(CELL_NAMES, position.cells, strict=False)]
    tops = [
        make_card(rank, suit) if rank else None for suit, rank in enumerate(position.foundations)
    ]
    lines = [*_cell_count(position, game.rules), "Home:  " + " ".join(map(face, tops))]
    lines += ["Cells: " + " ".join(cells)] if cells else []
    lines += ["", "  ".join(f"{name:>2}" for name in COLUMN_NAMES[: len(position.columns)])]
    # A dot holds each gap, so that the board survives a chat or a page that collapses spaces.
    for row in zip_longest(*position.columns):
        lines.append("  ".join(face(card, " .") for card in row).rstrip(" ."))
    return "\n".join(lines)


def fc_solve_state(position: Position) -> list[str]:
    """The lines with which fc-solve prints a position under `-p -t`."""
    cells = "".join(f"{'' if card is None else card_name(card):>4}" for card in position.cells)
    columns = [f": {card_names(column)}" for column in position.columns]
    return [_foundations(position) + " ", "Freecells:" + cells, *columns]


def cell_names(position: Position) -> str:
    """As in "- 2H 6H -"."""
    return " ".join("-" if card is None else card_name(card) for card in position.cells)


def _fc_solve_input(position: Position, rules: Rules) -> list[str]:
    columns = list(map(card_names, position.columns))
    if not rules.dealt_cells and deck_of(position, rules):
        return columns
    marked = [f": {column}".rstrip() for column in columns]
    return [_foundations(position), f"Freecells: {cell_names(position)}".rstrip(), *marked]


def _foundations(position: Position) -> str:
    return "Foundations: " + " ".join(
        f"{SUIT_LETTERS[suit]}-{('0' + RANK_LETTERS)[position.foundations[suit]]}"
        for suit in (HEARTS, CLUBS, DIAMONDS, SPADES)
    )


def _cell_count(position: Position, rules: Rules) -> list[str]:
    # fc-solve stops reading after the last column, so this line may follow its input.
    return [] if len(position.cells) == rules.cells else [f"Cell count: {len(position.cells)}"]
