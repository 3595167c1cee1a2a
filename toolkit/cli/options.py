"""Arguments and options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from toolkit.game.games import DEFAULT_CELLS, MAX_CELLS, Game, parse_game
from toolkit.game.numbering import parse_deal
from toolkit.results import DEFAULT_MAX_MEMORY, DEFAULT_MAX_STATES, MIN_MEMORY, Effort


class _GameType(click.types.FuncParamType):  # type: ignore[type-arg]
    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(game.value) for game in Game if game.startswith(incomplete)]


# For commands that take deal numbers, so that -1 is a bad deal and not an unknown option.
TAKES_DEALS = {"ignore_unknown_options": True}

DEAL: click.ParamType[int] = click.types.FuncParamType(lambda value: parse_deal(str(value)))
GAME = _GameType(parse_game)
CELLS = click.IntRange(0, MAX_CELLS)


def _distinct(_context: click.Context, _option: click.Parameter, values: Any) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(values))


@contextmanager
def _naming_damaged_files(store: Path) -> Iterator[Path]:
    """A lazy query that meets damage inside a file fails without saying in which."""
    try:
        yield store
    except BaseException as error:  # a panic of polars is no Exception
        if type(error).__module__.startswith(("polars", "pyo3")):
            from toolkit.batch.store import Store

            Store(store).check_rows()
        raise


game_option = click.option(
    "--game", type=GAME, metavar="GAME", default=Game.FREECELL, help="freecell (default) or bakers."
)
cells_option = click.option(
    "--cells", type=CELLS, default=DEFAULT_CELLS, show_default=True, help="Free cells."
)
games_option = click.option(
    "--game",
    "games",
    type=GAME,
    metavar="GAME",
    multiple=True,
    callback=_distinct,
    help="freecell or bakers; may be repeated.  [default: both]",
)
range_cells_option = click.option(
    "--cells",
    type=CELLS,
    multiple=True,
    default=[DEFAULT_CELLS],
    callback=_distinct,
    show_default=True,
    help="Free cells; may be repeated.",
)
stored_cells_option = click.option(
    "--cells",
    type=CELLS,
    multiple=True,
    callback=_distinct,
    help="Free cells; may be repeated.  [default: all that the store holds]",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Worker processes.  [default: one for each usable core]",
)
store_option = click.option(
    "--store",
    type=click.Path(path_type=Path),
    metavar="DIR",
    default="data/results",
    envvar="DEALS_STORE",
    callback=lambda context, _option, path: context.with_resource(_naming_damaged_files(path)),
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
    help=f"The most memory for each worker.  [default: {DEFAULT_MAX_MEMORY}]",
)
