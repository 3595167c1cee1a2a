"""`play`."""

import shlex
import sys
from collections.abc import Iterator
from dataclasses import replace

import click

from toolkit.cli.one_deal.hint_command import echo_hint, saying_if_slow
from toolkit.cli.options import DealCommand, game_option
from toolkit.cli.start import Start, after_option, echo_board, takes_start
from toolkit.errors import DealsError, InputError
from toolkit.formats.describing import describe_auto_home, describe_step
from toolkit.formats.move_text import parse_moves
from toolkit.formats.typed_text import STANDARD_INPUT
from toolkit.game.games import Game, Rules
from toolkit.game.moves import CELL_INDEX, COLUMN_INDEX, IllegalMoveError
from toolkit.game.turns import Turn
from toolkit.hints import hint_after
from toolkit.hints.reasons import no_move_left
from toolkit.playing import Play
from toolkit.results import Effort, Limits, Tier
from toolkit.wording import counted, quoted


@click.command(cls=DealCommand)
@takes_start
@game_option
@click.option(
    "--tier", type=click.Choice(Tier, case_sensitive=False), help="Play a random deal of a tier."
)
@click.option("--daily", is_flag=True, help="Play today's deal.")
@after_option
def play(start: Start, game: Game, tier: Tier | None, daily: bool, after: str) -> None:
    """Play a deal or a board in the terminal; with neither, a random winnable deal.

    On leaving, it prints the moves so far, from which --after resumes.

    \b
    Examples:
      deals play 617
      deals play --tier easy --game bakers
      deals play 1 --after "6a 6b"
    """
    start = _choose_start(start, game, tier, daily, after)
    try:
        ongoing = Play(start.position(game), game, after)
    except IllegalMoveError as error:
        raise InputError(f"--after: {error}") from None
    click.echo(f"{start.title(game, ongoing.start)}. Enter a move such as 3a, or help.")
    _echo_turn(ongoing.turns[-1])
    _echo_position(ongoing)
    try:
        for line in _lines(ongoing):
            if line in ("q", "quit", "exit"):
                break
            _obey(ongoing, line)
    finally:
        _echo_farewell(start, ongoing)


def _choose_start(start: Start, game: Game, tier: Tier | None, daily: bool, after: str) -> Start:
    if sum(map(bool, (start.is_given, tier, daily))) > 1:
        raise click.UsageError("give only one of DEAL, --board, --id, --tier and --daily")
    if start.board == STANDARD_INPUT:
        raise click.UsageError("play reads its moves from standard input: give --board a file")
    if start.is_given:
        return start
    if after and not daily:
        raise click.UsageError("--after needs the deal or the board that the moves belong to")
    from toolkit.daily import daily_deal, random_deal, today
    from toolkit.grading import tier_limits

    if daily:
        return replace(start, deal=daily_deal(today(), game))
    cells = start.cells_in(game)
    if tier_limits(game, cells):
        return replace(start, deal=random_deal(tier or Tier.MEDIUM, game, cells))
    if tier:
        raise InputError(f"{game.label_with(cells)} has no tiers: drop --tier")
    return replace(start, deal=random_deal(None, game, cells))


def _lines(ongoing: Play) -> Iterator[str]:
    """What the player enters, until the input ends or the game is won."""
    stream = click.open_file("-", errors="replace")
    while not ongoing.position.is_won:
        if sys.stdin.isatty():
            click.echo("> ", nl=False)
        if not (line := stream.readline()):
            return
        yield line.strip().lower()


def _obey(ongoing: Play, line: str) -> None:
    before = ongoing.position
    try:
        match line:
            case "help" | "h":
                click.echo(_help(ongoing.game.rules))
            case "hint" | "?":
                with saying_if_slow():
                    advice = hint_after(ongoing.turns, ongoing.game, Effort.SHORT, Limits())
                echo_hint(advice)
            case "moves":
                click.echo(f"Moves: {ongoing.moves()}")
            case "undo" | "u":
                ongoing.undo()
            case "restart" | "r":
                ongoing.restart()
            case _ if line in COLUMN_INDEX or line in CELL_INDEX:
                _echo_turn(ongoing.tap(line))
            case _:
                _make_moves(ongoing, line)
    except IllegalMoveError as error:
        click.echo(f"Illegal move: {error}.")
    except DealsError as error:
        click.echo(f"Sorry, {error}.")
    if ongoing.position != before or not line:
        _echo_position(ongoing)


def _help(rules: Rules) -> str:
    lines = [
        f"Enter a source and a destination: columns are 1 to {rules.columns}, cells are letters, "
        "home is h.",
        "  3a  a4  24  1h   one or more moves; a run moves whole onto a card",
        "  24               only a king, with its run, enters an empty column"
        if rules.kings_only
        else "  24v3             three cards into an empty column (24 moves one)",
        "  3   a            tap a card: it goes home, onto a column, or into a cell",
    ]
    if rules.cards_come_back:
        lines.append("  h3  hs3          a card back from home (s names spades)")
    return "\n".join([*lines, "  undo (u)  restart (r)  hint (?)  moves  help  quit (q)"])


def _make_moves(ongoing: Play, line: str) -> None:
    try:
        moves = parse_moves(line, ongoing.position)
    except InputError:
        raise InputError(f"{quoted(line)} is not a move or a command: enter help") from None
    for move in moves:
        if ongoing.position.is_won:
            return
        sizes = ongoing.state.sizes(move) if move.size is None else None
        if turn := ongoing.move(move):
            _echo_turn(turn)
            if sizes:
                run = replace(move, size=sizes[-1])
                click.echo(f"To move {run.size} cards instead, undo and enter {run}.")
        else:
            click.echo(f"Auto-home has played {move} already.")


def _echo_turn(turn: Turn) -> None:
    if not turn.steps:
        return
    made = 1 if turn.number else 0
    parts = list(map(describe_step, turn.steps[:made]))
    if automatic := turn.steps[made:]:
        parts.append(describe_auto_home(automatic))
    click.echo("; ".join(parts) + ".")


def _echo_position(ongoing: Play) -> None:
    click.echo()
    echo_board(ongoing.position, ongoing.game)
    click.echo()
    if ongoing.position.is_won:
        click.echo(f"You won in {counted(len(ongoing.turns) - 1, 'move')}!")
    elif not ongoing.state.legal_moves():
        click.echo(f"{no_move_left(ongoing.state)} Enter undo, restart, hint or quit.")


def _echo_farewell(start: Start, ongoing: Play) -> None:
    moves = ongoing.moves()
    if moves:
        click.echo(f"Moves: {moves}")
    if ongoing.position.is_won:
        return
    command = ["deals", "play", *start.words]
    command += ["--game", ongoing.game] if ongoing.game is not Game.FREECELL else []
    command += ["--after", moves] if moves else []
    click.echo(f"To resume: {shlex.join(command)}")
