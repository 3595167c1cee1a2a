"""`hint`."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

import click

from toolkit import hints
from toolkit.cli.options import (
    DealCommand,
    effort_option,
    format_option,
    game_option,
    max_memory_option,
    max_states_option,
)
from toolkit.cli.start import Start, after_option, takes_start
from toolkit.errors import InputError
from toolkit.formats.describing import numbered_steps
from toolkit.game.games import Game
from toolkit.game.moves import IllegalMoveError
from toolkit.results import Effort, Limits, Status

_PATIENT_SECONDS = 3.0
_TAKING_LONG = "This hint is taking long, and the search goes on. Ctrl-C stops it."
_HEADLINES = {
    Status.SOLVED: "The game can be won.",
    Status.UNSOLVABLE: "The game cannot be won.",
    Status.UNKNOWN: "Whether the game can be won is unknown.",
}


@click.command(cls=DealCommand)
@takes_start
@game_option
@after_option
@effort_option
@max_states_option
@max_memory_option
@format_option("text", "json", help="text (default), or json: one object.")
def hint(
    start: Start,
    game: Game,
    after: str,
    effort: Effort,
    max_states: int,
    max_memory: int,
    output_format: str,
) -> None:
    """Tell whether a game can still be won, what to play next, and why.

    In a lost game, it names the move of --after that lost it. --max-states bounds all the
    searches of the hint together.

    \b
    Examples:
      deals hint 617
      deals hint 1 --after "6a 6b"
      deals hint --board stuck.txt --game bakers --format json
    """
    position = start.position(game)
    limits = Limits(max_states, max_memory)
    try:
        with saying_if_slow():
            advice = hints.hint(position, game, after=after, effort=effort, limits=limits)
    except IllegalMoveError as error:
        raise InputError(f"--after: {error}") from None
    if output_format == "json":
        record = start.key(game, position) | asdict(advice)
        del record["steps"]
        click.echo(json.dumps(record))
        return
    echo_hint(advice)
    if advice.moves:
        click.echo(f"Moves: {advice.moves}")


@contextmanager
def saying_if_slow() -> Iterator[None]:
    timer = threading.Timer(_PATIENT_SECONDS, click.echo, [_TAKING_LONG], {"err": True})
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def echo_hint(advice: hints.Hint) -> None:
    is_won = advice.status is Status.SOLVED and not advice.moves
    click.echo(advice.reason if is_won else f"{_HEADLINES[advice.status]} {advice.reason}")
    if not all(step.automatic for step in advice.steps):
        click.echo("\n".join(numbered_steps(advice.steps)))
