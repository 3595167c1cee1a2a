"""The position that a command starts from: DEAL, or --board in its place."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from toolkit.cli.options import CELLS, DEAL
from toolkit.formats.boards import Orientation, read_board
from toolkit.formats.boards.writing import draw
from toolkit.game.cards import Card, card_name, is_red
from toolkit.game.games import DEFAULT_CELLS, Game
from toolkit.game.numbering import layout
from toolkit.game.position import Position
from toolkit.wording import counted

INPUT_FILE = click.Path(allow_dash=True, readable=False, path_type=Path)


@dataclass(frozen=True, slots=True)
class Start:
    deal: int | None
    board: Path | None
    cells: int | None
    orientation: Orientation | None

    def position(self) -> Position:
        if self.board is not None and self.deal is None:
            return read_board(self.board, cells=self.cells, orientation=self.orientation)
        if self.deal is not None and self.board is None:
            return layout(self.deal, self.deal_cells)
        both = ", not both" if self.board else ""
        raise click.UsageError(f"give a deal number or --board FILE{both}")

    @property
    def deal_cells(self) -> int:
        return DEFAULT_CELLS if self.cells is None else self.cells

    def title(self, game: Game, position: Position) -> str:
        """As in "FreeCell deal 617 with 2 cells"."""
        name = f"{game.label} " + (f"deal {self.deal}" if self.deal else "position")
        cells = len(position.cells)
        return name if cells == DEFAULT_CELLS else f"{name} with {counted(cells, 'cell')}"


deal_argument = click.argument("deal", type=DEAL, required=False)
board_option = click.option(
    "--board",
    type=INPUT_FILE,
    metavar="FILE",
    help="Read a position in place of DEAL; - is standard input.",
)
orientation_option = click.option(
    "--orientation",
    type=click.Choice(Orientation, case_sensitive=False),
    help="What the board's lines are, where they could be either.",
)
after_option = click.option(
    "--after", metavar="MOVES", default="", help="The moves made so far, in standard notation."
)


def takes_start(command: Callable[..., None]) -> Callable[..., None]:
    """Add DEAL, --board, --orientation and --cells, which reach the command as `start`."""

    @deal_argument
    @board_option
    @orientation_option
    @click.option("--cells", type=CELLS, help="Free cells.  [default: as the board states, or 4]")
    @functools.wraps(command)
    def with_start(
        deal: int | None,
        board: Path | None,
        cells: int | None,
        orientation: Orientation | None,
        **options: Any,
    ) -> None:
        command(Start(deal, board, cells, orientation), **options)

    return with_start


def echo_board(position: Position) -> None:
    """Draw a position with its red suits in red. Outside a terminal, click drops the colour."""
    click.echo(draw(position, card_name if os.environ.get("NO_COLOR") else _coloured))


def _coloured(card: Card) -> str:
    return click.style(card_name(card), fg="red") if is_red(card) else card_name(card)
