"""`solve`."""

import json
from dataclasses import asdict

import click

from toolkit.cli.options import (
    DealCommand,
    effort_option,
    format_option,
    game_option,
    max_memory_option,
    max_states_option,
)
from toolkit.cli.start import Start, takes_start
from toolkit.formats.describing import fc_solve_steps, numbered_steps
from toolkit.game.games import Game
from toolkit.game.position import Position
from toolkit.game.solutions import player_steps, write_player_moves
from toolkit.results import Effort, Limits, Result, Status
from toolkit.wording import counted

# Outside programs look for these exact words.
_FC_SOLVE_VERDICTS = {
    Status.SOLVED: "This game is solveable.",
    Status.UNSOLVABLE: "I could not solve this game.",
    Status.UNKNOWN: "Iterations count exceeded.",
}


@click.command(cls=DealCommand)
@takes_start
@game_option
@effort_option
@max_states_option
@max_memory_option
@format_option(
    "text",
    "json",
    "standard",
    "fc-solve",
    help="text (default): numbered steps. json: a row of the store. standard: the moves that a "
    "player enters. fc-solve: that program's -p -t -sam text.",
)
def solve(
    start: Start, game: Game, effort: Effort, max_states: int, max_memory: int, output_format: str
) -> None:
    """Solve a deal or a board.

    \b
    Examples:
      deals solve 617
      deals solve 617 --game bakers --effort optimal
      deals solve --board stuck.txt --format standard
    """
    position = start.position(game)
    from toolkit import solving

    result = solving.solve(position, game, effort=effort, limits=Limits(max_states, max_memory))
    verdict = f"{start.title(game, position)} {_verdict(result)}"
    steps = player_steps(position, game, result.solution or "")
    if output_format == "json":
        click.echo(json.dumps(asdict(result) | start.key(game, position)))
    elif output_format == "fc-solve":
        click.echo("\n".join(_fc_solve_text(position, result)))
    elif output_format == "text":
        click.echo("\n".join([verdict, *numbered_steps(steps)]))
    elif result.status is Status.SOLVED:
        click.echo(write_player_moves(steps))
    else:
        click.echo(verdict, err=True)


def _verdict(result: Result) -> str:
    searched = counted(result.states, "position")
    if result.status is Status.UNSOLVABLE:
        return f"is unsolvable: no line of play wins ({searched} searched)."
    if result.moves is None or result.player_moves is None:
        return f"is unknown after {searched}: raise --max-states or --max-memory."
    if result.moves == 0:
        return "is solved: every card is home already."
    quality = (
        "the fewest possible" if result.optimal else f"at least {result.lower_bound} are needed"
    )
    verdict = (
        f"is solved in {counted(result.moves, 'move')} of one card ({quality}).\n"
        f"With runs and auto-home, a player makes {counted(result.player_moves, 'move')}."
    )
    if result.effort is Effort.OPTIMAL and not result.optimal:
        verdict += "\nThe proof reached a limit: raise --max-states or --max-memory."
    return verdict + "\n"


def _fc_solve_text(position: Position, result: Result) -> list[str]:
    solution = result.solution
    return [
        *([] if solution is None else fc_solve_steps(position, result.game, solution)),
        _FC_SOLVE_VERDICTS[result.status],
        f"Total number of states checked is {result.states}.",
        f"This scan generated {result.states} states.",
    ]
