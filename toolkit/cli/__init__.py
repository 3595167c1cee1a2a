"""The `deals` command. Heavy libraries are imported inside the commands that need them."""

import sys
from typing import NoReturn

import click

from toolkit.errors import DealsError
from toolkit.version import __version__

INTERRUPTED = 130


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="deals")
def cli() -> None:
    """Solve, grade and compare FreeCell and Baker's Game deals."""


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
