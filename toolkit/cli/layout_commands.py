"""`show` and `generate`."""

import sys
from pathlib import Path

import click

from toolkit.cli.options import DEAL, GAME, TAKES_DEALS
from toolkit.cli.start import Start, echo_board, takes_start
from toolkit.formats.boards import BoardFormat, write_board
from toolkit.formats.layout_files import layout_texts, write_layouts
from toolkit.game.numbering import check_range
from toolkit.wording import counted

_ignored_game_option = click.option(
    "--game", type=GAME, metavar="GAME", expose_value=False, help="Both games have the same layout."
)


@click.command(context_settings=TAKES_DEALS)
@takes_start
@_ignored_game_option
@click.option(
    "--format",
    "board_format",
    type=click.Choice(BoardFormat, case_sensitive=False),
    default=BoardFormat.BOARD,
    help="board (default): as a player sees it. columns: fc-solve's input. json: Solvitaire's.",
)
def show(start: Start, board_format: BoardFormat) -> None:
    """Draw a deal or a board.

    \b
    Examples:
      deals show 617
      deals show 617 --format columns | fc-solve
      deals show --board stuck.txt
    """
    position = start.position()
    if board_format is not BoardFormat.BOARD:
        click.echo(write_board(position, board_format))
        return
    if start.deal:
        click.echo(f"Deal {start.deal}")
    echo_board(position)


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
