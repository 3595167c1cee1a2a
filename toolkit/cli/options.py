"""Arguments and options that several commands share."""

from pathlib import Path

import click

from toolkit.game.numbering import parse_deal
from toolkit.game.variants import DEFAULT_CELLS, MAX_CELLS, Game, parse_game
from toolkit.results import DEFAULT_MAX_MEMORY, DEFAULT_MAX_STATES, MIN_MEMORY, Effort

# For commands that take deal numbers, so that -1 is a bad deal and not an unknown option.
TAKES_DEALS = {"ignore_unknown_options": True}

DEAL = click.types.FuncParamType(lambda value: parse_deal(str(value)))
GAME = click.types.FuncParamType(parse_game)
CELLS = click.IntRange(0, MAX_CELLS)

game_option = click.option(
    "--game", type=GAME, metavar="GAME", default=Game.FREECELL, help="freecell (default) or bakers."
)
cells_option = click.option(
    "--cells", type=CELLS, default=DEFAULT_CELLS, show_default=True, help="Free cells."
)
store_option = click.option(
    "--store",
    type=click.Path(path_type=Path),
    metavar="DIR",
    default="data/results",
    envvar="DEALS_STORE",
    show_default=True,
    show_envvar=True,
    help="The folder that holds the results.",
)
effort_option = click.option(
    "--effort",
    type=click.Choice(Effort, case_sensitive=False),
    default=Effort.SHORT,
    help="quick: any solution. short (default): nearly the fewest moves. optimal: the fewest.",
)
max_states_option = click.option(
    "--max-states",
    type=click.IntRange(1, 2**62),
    metavar="N",
    default=DEFAULT_MAX_STATES,
    help=f"Give up on a deal after expanding N positions.  [default: {DEFAULT_MAX_STATES:,}]",
)
max_memory_option = click.option(
    "--max-memory",
    type=click.IntRange(MIN_MEMORY, 2**20),
    metavar="MB",
    default=DEFAULT_MAX_MEMORY,
    help=f"The most memory that a search may take.  [default: {DEFAULT_MAX_MEMORY}]",
)
