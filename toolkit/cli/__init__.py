"""The `deals` command. Heavy libraries are imported inside the commands that need them."""

import sys
from typing import NoReturn

import click

from toolkit.cli import (
    daily_command,
    export_command,
    figure_commands,
    hint_command,
    layout_commands,
    play_command,
    range_commands,
    solve_command,
    stats_command,
    store_commands,
    tiers_command,
    verify_command,
)
from toolkit.errors import DealsError
from toolkit.version import __version__

INTERRUPTED = 130


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="deals")
def cli() -> None:
    """Solve, grade and compare FreeCell and Baker's Game deals."""


cli.add_command(layout_commands.show)
cli.add_command(layout_commands.generate)
cli.add_command(solve_command.solve)
cli.add_command(hint_command.hint)
cli.add_command(verify_command.verify)
cli.add_command(play_command.play)
cli.add_command(range_commands.solve_range)
cli.add_command(range_commands.grade)
cli.add_command(store_commands.status)
cli.add_command(store_commands.merge)
cli.add_command(tiers_command.tiers)
cli.add_command(daily_command.daily)
cli.add_command(stats_command.stats)
cli.add_command(export_command.export)
cli.add_command(figure_commands.plot)
cli.add_command(figure_commands.report)


def main() -> NoReturn:
    """Run the command, and turn each failure into one line and its exit code."""
    try:
        sys.exit(cli.main(prog_name="deals", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except DealsError as error:
        _fail(str(error), error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)


def _fail(message: str, exit_code: int) -> NoReturn:
    click.echo(f"Error: {message}", err=True)
    sys.exit(exit_code)
