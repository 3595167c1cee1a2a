"""`show`, `generate` and `identify`."""

import json
import sys
from pathlib import Path

import click

from toolkit.cli.options import DEAL, GAME, TAKES_DEALS, game_option
from toolkit.cli.start import INPUT_FILE, Start, echo_board, orientation_option, takes_start
from toolkit.formats.boards import BoardFormat, Orientation, read_board, write_board
from toolkit.formats.layout_files import layout_texts, write_layouts
from toolkit.game.games import Game
from toolkit.game.numbering import check_range
from toolkit.game.position import deck_of
from toolkit.wording import counted

_ignored_game_option = click.option(
    "--game", type=GAME, metavar="GAME", expose_value=False, help="Both games have the same layout."
)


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
@click.argument("start", type=DEAL)
@click.argument("end", type=DEAL)
@_ignored_game_option
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write to a .txt, .csv, .json, .jsonl, .parquet or .xlsx file.",
)
def generate(start: int, end: int, out: Path | None) -> None:
    """Write the layouts of deals START to END.

    \b
    Examples:
      deals generate 1 10
      deals generate 1 32000 --out layouts.csv
    """
    deals = check_range(start, end)
    if out is None:
        sys.stdout.writelines(layout_texts(deals))
        sys.stdout.flush()
    else:
        write_layouts(deals, out)
        click.echo(f"Wrote {counted(len(deals), 'layout')} to {out}.", err=True)


@click.command()
@click.option(
    "--board", type=INPUT_FILE, required=True, metavar="FILE", help="- is standard input."
)
@orientation_option
@game_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="text (default), or json: an object with `deal`, the number or null.",
)
def identify(board: Path, orientation: Orientation | None, game: Game, output_format: str) -> None:
    """Find the Microsoft number of a fresh layout.

    \b
    Examples:
      deals identify --board layout.txt
      deals show 617 | deals identify --board - --format json
    """
    deck = deck_of(read_board(board, game=game, orientation=orientation), game.rules)
    from toolkit.game.identifying import microsoft_number

    deal = None if deck is None else microsoft_number(deck)
    if output_format == "json":
        click.echo(json.dumps({"deal": deal}))
    else:
        click.echo(f"Deal {deal}" if deal else "This layout has no Microsoft number.")
