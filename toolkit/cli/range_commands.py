"""Commands that fill the store for a range of deals."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from toolkit.cli import options
from toolkit.game.games import DEFAULT_GAMES, Game
from toolkit.game.numbering import check_range
from toolkit.results import Effort, Limits
from toolkit.wording import counted

if TYPE_CHECKING:
    from toolkit.batch.runner import Run

scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Work on the Dask cluster with this scheduler, in place of --jobs.",
)


@click.command("solve-range", context_settings=options.TAKES_DEALS)
@click.argument("start", type=options.DEAL)
@click.argument("end", type=options.DEAL)
@options.games_option
@options.range_cells_option
@options.effort_option
@options.max_states_option
@options.max_memory_option
@options.jobs_option
@scheduler_option
@options.store_option
def solve_range(
    start: int,
    end: int,
    games: tuple[Game, ...],
    cells: tuple[int, ...],
    effort: Effort,
    max_states: int,
    max_memory: int,
    jobs: int | None,
    scheduler: str | None,
    store: Path,
) -> None:
    """Solve the deals from START to END into the store.

    Deals that are done are skipped, so the same command resumes an interrupted run. A higher
    effort or limit improves the rows that are not yet proved.

    \b
    Examples:
      deals solve-range 1 32000
      deals solve-range 1 1,000,000 --game freecell --effort quick
      deals solve-range 1 1000 --cells 2 --cells 3
      deals solve-range 1 10,000,000 --scheduler tcp://head-node:8786
    """
    deals = check_range(start, end)
    from toolkit.batch import jobs as batch_jobs
    from toolkit.batch.store import Store
    from toolkit.batch.summary import summarize_solutions
    from toolkit.cli.range_summary import after_solving, describe_solutions

    results, games, limits = (
        Store(store),
        games or DEFAULT_GAMES,
        Limits(max_states, max_memory),
    )
    run = _run_to_end(
        lambda: batch_jobs.solve_range(
            results,
            deals,
            games,
            cells,
            effort=effort,
            limits=limits,
            jobs=jobs,
            scheduler=scheduler,
        )
    )
    summaries = summarize_solutions(results, deals, games, cells)
    click.echo(describe_solutions(summaries, deals), nl=False)
    run.raise_casualties()
    click.echo(after_solving(summaries, deals, _store_words(store)), err=True)


@click.command(context_settings=options.TAKES_DEALS)
@click.argument("start", type=options.DEAL)
@click.argument("end", type=options.DEAL, required=False)
@options.games_option
@options.range_cells_option
@options.jobs_option
@scheduler_option
@options.store_option
def grade(
    start: int,
    end: int | None,
    games: tuple[Game, ...],
    cells: tuple[int, ...],
    jobs: int | None,
    scheduler: str | None,
    store: Path,
) -> None:
    """Grade the winnable deals from START to END into the store, or explain one deal's grade.

    Without END, it explains that deal (in FreeCell, unless --game is given) and needs no store.

    \b
    Examples:
      deals grade 1 32000
      deals grade 617
      deals grade 617 --game bakers
    """
    if end is None:
        _explain(start, games or (Game.FREECELL,), cells)
        return
    deals = check_range(start, end)
    from toolkit.batch.jobs import grade_range
    from toolkit.batch.store import Store
    from toolkit.batch.summary import summarize_grades
    from toolkit.cli.range_summary import describe_grades

    results, games = Store(store), games or DEFAULT_GAMES
    run = _run_to_end(
        lambda: grade_range(results, deals, games, cells, jobs=jobs, scheduler=scheduler)
    )
    if start == end:
        _explain(start, games, cells)
    else:
        click.echo(describe_grades(summarize_grades(results, deals, games, cells), deals), nl=False)
    run.raise_casualties()
    click.echo(f"\nNext, list the deals by tier: deals tiers{_store_words(store)}", err=True)


def _explain(deal: int, games: tuple[Game, ...], cells: tuple[int, ...]) -> None:
    from toolkit.cli.range_summary import explain_deal

    click.echo("\n\n".join(explain_deal(deal, game, count) for game in games for count in cells))


def _run_to_end(job: Callable[[], "Run"]) -> "Run":
    started = time.monotonic()
    try:
        run = job()
    except KeyboardInterrupt:
        click.echo("Interrupted. Finished deals are stored; the same command resumes.", err=True)
        raise
    if run.finished:
        seconds = time.monotonic() - started
        click.echo(f"Finished {counted(run.finished, 'deal')} in {seconds:,.1f} s.", err=True)
    elif not run.casualties:
        click.echo("The store has all of this already.", err=True)
    return run


def _store_words(store: Path) -> str:
    """What a suggested command needs in order to find the same store."""
    from toolkit.batch.store import Store

    source = click.get_current_context().get_parameter_source("store")
    return f" {Store(store).option}" if source is click.core.ParameterSource.COMMANDLINE else ""
