"""The options with which an analysis chooses its part of the store."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from toolkit.cli import options
from toolkit.game.games import Game
from toolkit.game.numbering import check_range
from toolkit.results import Tier

if TYPE_CHECKING:
    from toolkit.analysis.selection import Selection

tiers_option = click.option(
    "--tier",
    "tiers",
    type=click.Choice(Tier, case_sensitive=False),
    multiple=True,
    help="Only this tier; may be repeated.",
)


def takes_selection(command: Callable[..., None]) -> Callable[..., None]:
    """Add --game, --cells, --range and --store, and pass them on as `selection`."""

    @options.games_option
    @options.stored_cells_option
    @click.option(
        "--range",
        "ends",
        type=(options.DEAL, options.DEAL),
        metavar="START END",
        help="Only these deals.  [default: all that the store holds]",
    )
    @options.store_option
    @wraps(command)
    def with_selection(
        games: tuple[Game, ...],
        cells: tuple[int, ...],
        ends: tuple[int, int] | None,
        store: Path,
        **others: Any,
    ) -> None:
        deals = check_range(*ends) if ends else None
        from toolkit.analysis.selection import Selection
        from toolkit.batch.store import Store

        command(Selection(Store(store), games, cells, deals), **others)

    return with_selection


def grade_selection(selection: "Selection", jobs: int | None) -> None:
    """Compute and store the grades that the selection lacks."""
    from toolkit.batch.jobs import grade_missing

    try:
        grade_missing(selection.store, selection.games, selection.cells, selection.deals, jobs)
    except KeyboardInterrupt:
        click.echo("Interrupted. Finished grades are stored; the same command resumes.", err=True)
        raise
