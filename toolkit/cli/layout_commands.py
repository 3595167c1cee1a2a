"""`show`, `generate` and `identify`."""

import json
import sys
from pathlib import Path

import click

from toolkit.arguments import read_cells
from toolkit.cli.options import CELLS, GAME, TAKES_DEALS, game_option
from toolkit.cli.start import INPUT_FILE, Start, echo_board, orientation_option, takes_start
from toolkit.formats.boards import BoardFormat, Orientation, interpret, write_board
from toolkit.formats.layout_files import Layouts
from toolkit.formats.typed_text import log_notes, read_text
from toolkit.game.games import Game
from toolkit.game.numbering import Numbering, check_range
from toolkit.game.position import deck_of
from toolkit.wording import counted

_NOT_FRESH = "This position has no Microsoft number, as it is no fresh layout: cards have moved."


@click.command(context_settings=TAKES_DEALS)
@takes_start
@game_option
@click.option(
    "--format",
    "board_format",
    type=click.Choice(BoardFormat, case_sensitive=False),
    default=BoardFormat.BOARD,
    help="board (default): as a player sees it. columns: fc-solve's input. json: Solvitaire's.",
)
def show(start: Start, game: Game, board_format: BoardFormat) -> None:
    """Draw a deal or a board.

    \b
    Examples:
      deals show 617
      deals show 617 --format columns | fc-solve
      deals show --board stuck.txt
    """
    position = start.position(game)
    if board_format is not BoardFormat.BOARD:
        click.echo(write_board(position, board_format, game))
        return
    if start.name:
        click.echo(start.name[0].upper() + start.name[1:])
    echo_board(position, game)


@click.command(context_settings=TAKES_DEALS)
@click.argument("start")
@click.argument("end")
@game_option
@click.option("--cells", type=CELLS, help="Free cells.  [default: the game's own]")
@click.option(
    "--numbering",
    type=click.Choice(Numbering, case_sensitive=False),
    default=Numbering.MICROSOFT,
    help="Whose deal numbers these are.  [default: microsoft]",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write to a .txt, .csv, .json, .jsonl, .parquet or .xlsx file.",
)
def generate(
    start: str, end: str, game: Game, cells: int | None, numbering: Numbering, out: Path | None
) -> None:
    """Write the layouts of deals START to END.

    \b
    Examples:
      deals generate 1 10
      deals generate 1 32000 --out layouts.csv
    """
    deals = check_range(numbering.parse(start), numbering.parse(end))
    layouts = Layouts(deals, len(deals), deals[-1], numbering, game, read_cells(cells, game))
    if out is None:
        sys.stdout.writelines(layouts.texts())
        sys.stdout.flush()
    else:
        layouts.write(out)
        click.echo(f"Wrote {counted(len(deals), 'layout')} to {out}.", err=True)


@click.command()
@click.option(
    "--board", type=INPUT_FILE, required=True, metavar="FILE", help="- is standard input."
)
@orientation_option
@click.option("--game", type=GAME, metavar="GAME", help="[default: as the layout's shape tells]")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="text (default), or json: an object with `deal`, the number or null.",
)
def identify(
    board: Path, orientation: Orientation | None, game: Game | None, output_format: str
) -> None:
    """Find the Microsoft number of a fresh layout.

    \b
    Examples:
      deals identify --board layout.txt
      deals show 617 | deals identify --board - --format json
    """
    reading = interpret(read_text(board), game, None, orientation)
    log_notes(reading.notes)
    decks = (deck_of(reading.position, other.rules) for other in Game)
    deck = next(filter(None, decks), None)
    from toolkit.game.identifying import microsoft_number

    deal = microsoft_number(deck) if deck else None
    if output_format == "json":
        click.echo(json.dumps({"deal": deal}))
    elif deal:
        click.echo(f"Deal {deal}")
    else:
        click.echo("This layout has no Microsoft number." if deck else _NOT_FRESH)
