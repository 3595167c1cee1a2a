"""Commands that look after a store."""

import json
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path

import click

from toolkit.analysis.text_tables import TextTable
from toolkit.cli import options
from toolkit.errors import DealsError
from toolkit.game.games import Game
from toolkit.results import Status


@click.command()
@options.games_option
@options.stored_cells_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json"], case_sensitive=False),
    default="table",
    show_default=True,
    help="json is a list with a record for each range or gap.",
)
@options.store_option
def status(
    games: tuple[Game, ...], cells: tuple[int, ...], output_format: str, store: Path
) -> None:
    """Show which ranges are done, at what effort, and the gaps.

    \b
    Examples:
      deals status
      deals status --game bakers --format json
    """
    from toolkit.batch.blocks import variant_name
    from toolkit.batch.coverage import coverage
    from toolkit.batch.store import Store

    results = Store(store)
    spans = coverage(results, games, cells)
    if output_format == "json":
        click.echo(json.dumps([asdict(span) for span in spans], indent=2))
    elif spans:
        header = ["game", "effort", "from", "to", "deals", "solved", "unknown", "graded"]
        rows = []
        for span in spans:
            counts = span.solved, span.unknown, span.graded
            rows.append(
                [
                    variant_name(span.game, span.cells),
                    span.effort or "(gap)",
                    str(span.start),
                    str(span.end),
                    f"{span.end - span.start + 1:,}",
                    *(f"{count:,}" if span.effort else "" for count in counts),
                ]
            )
        click.echo(TextTable(f"Store {store}", header, rows, ["game", "effort"]).plain(), nl=False)
    if not spans:
        click.echo(results.no_results(games, cells), err=True)


@click.command()
@click.argument(
    "sources", metavar="STORE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@options.store_option
def merge(sources: tuple[Path, ...], store: Path) -> None:
    """Add the results of other stores to this one, keeping the better row for each deal.

    If any two rows contradict each other, it stops and changes nothing.

    \b
    Examples:
      deals merge laptop/results server/results
      deals merge part-* --store combined
    """
    from toolkit.batch.merge import merge_stores
    from toolkit.batch.store import Store

    counts = merge_stores(Store(store), [Store(source) for source in sources])
    outcomes = ["added", "improved", "unchanged"]
    rows = [[table, *(f"{count[name]:,}" for name in outcomes)] for table, count in counts.items()]
    summary = TextTable(f"Merged into {store}", ["rows", *outcomes], rows, ["rows"])
    click.echo(summary.plain(), nl=False)


def verify_store(
    store: Path, games: Collection[Game], cells: Collection[int], jobs: int | None
) -> None:
    """Replay the store with the plain rules and print the outcome. No games or cells means all."""
    from toolkit.batch.blocks import deal_name
    from toolkit.batch.store import Store
    from toolkit.batch.verify import verify_solutions

    found = verify_solutions(Store(store), games, cells, jobs)
    for game, cell_count, deal, fault in found.faults:
        click.echo(f"{deal_name(game, cell_count, deal)}: {fault}")
    if unlisted := found.invalid - len(found.faults):
        click.echo(f"... and {unlisted:,} more")
    if found.invalid:
        raise DealsError(
            f"invalid rows in {store}: {found.invalid:,} of {found.statuses.total():,}"
        )
    solved, unsolvable, unknown = (found.statuses[status] for status in Status)
    click.echo(
        f"Every solution is valid: {solved:,} replayed. "
        f"Without one: {unsolvable:,} unsolvable, {unknown:,} unknown."
    )
