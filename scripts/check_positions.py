"""Checks boards, hints and `verify` against outside references. It needs fc-solve.

    .venv/bin/python scripts/check_positions.py FOLDER [--deals N]

FOLDER holds `boards/`, with its INDEX.tsv, and `reference/`, with the lists of unsolvable deals.
"""

import csv
import logging
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path

import click

from toolkit.errors import DealsError, InputError
from toolkit.formats.boards import BoardFormat, read_board, write_board
from toolkit.formats.move_text import parse_moves
from toolkit.formats.readings import UnfinishedError, verify_solution
from toolkit.game.games import DEFAULT_CELLS, DEFAULT_GAMES, Game
from toolkit.game.moves import CELL_NAMES, COLUMN_NAMES, HOME, IllegalMoveError, Move
from toolkit.game.numbering import layout
from toolkit.game.position import Position
from toolkit.game.rules import GameState
from toolkit.hints import hint
from toolkit.results import Status

FC_SOLVE_GAMES = {Game.FREECELL: [], Game.BAKERS: ["-g", "bakers_game"]}
FC_SOLVE_COMPLETE = ["-to", "01ABCDE"]  # its default moves miss some wins
PLACES = COLUMN_NAMES + CELL_NAMES[:DEFAULT_CELLS]
MOST_HINTS = 400


def board_faults(boards: Path) -> Iterator[str]:
    with (boards / "INDEX.tsv").open(encoding="utf-8") as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    for row in rows:
        kind, *expected = row["expect"].split()
        try:
            position = read_board(boards / row["file"])
        except InputError as error:
            if kind != "error:" or not all(word in str(error) for word in expected):
                yield f"{row['file']}: {error}"
            continue
        if kind == "error:":
            yield f"{row['file']} is accepted"
        elif position != (
            layout(int(expected[0])) if kind == "deal" else read_board(boards / expected[0])
        ):
            yield f"{row['file']} is misread"
    print(f"Boards: {len(rows)} files read.")


def hint_faults(game: Game, deals: list[int], field: str) -> Iterator[str]:
    """Play the `field` (`moves` or `move`) of each hint, until the game is won."""
    seconds: list[float] = []
    for deal in deals:
        after = ""
        for _ in range(MOST_HINTS):
            started = time.process_time()
            advice = hint(deal, game, after=after)
            seconds.append(time.process_time() - started)
            if not advice.moves:
                break
            after += " " + getattr(advice, field)
        try:
            verify_solution(layout(deal), game, after)
        except DealsError as error:
            yield f"{game.label} {deal}, by each hint's {field}: {error}"
    print(
        f"{game.label}, by each hint's {field}: {len(deals)} deals, {len(seconds):,} hints; "
        f"mean {sum(seconds) / len(seconds):.3f} s, longest {max(seconds):.2f} s."
    )


def verify_faults(game: Game, deals: list[int]) -> Iterator[str]:
    for deal in deals:
        start = layout(deal)
        output = fc_solve(start, game)
        if "solveable" not in output:
            output = fc_solve(start, game, *FC_SOLVE_COMPLETE)
        try:
            verify_solution(start, game, output)
        except DealsError as error:
            yield f"{game.label} {deal}: {error}"
            continue
        for what, moves, auto_home, refusal in spoilt(start, game, parse_moves(output)):
            try:
                verify_solution(start, game, " ".join(map(str, moves)), auto_home=auto_home)
            except refusal:
                continue
            yield f"{game.label} {deal} is accepted {what}"
    print(f"{game.label}: {len(deals)} solutions by fc-solve verified, each spoilt in three ways.")


def fc_solve(start: Position, game: Game, *options: str) -> str:
    command = ["fc-solve", *FC_SOLVE_GAMES[game], *options, "-m", "-snx"]
    board = write_board(start, BoardFormat.COLUMNS) + "\n"
    return subprocess.run(command, input=board, capture_output=True, text=True, check=False).stdout


def spoilt(
    start: Position, game: Game, moves: list[Move]
) -> Iterator[tuple[str, list[Move], bool, type[DealsError]]]:
    """Faulty forms of a solution, each with its setting of auto-home and the error due."""

    def after(position: Position, move: Move) -> Position:
        table = GameState(position, game)
        table.play(move)
        return table.position

    def finishes_itself(position: Position) -> bool:
        table = GameState(position, game)
        table.auto_home()
        return not table.cards_left

    positions = list(accumulate(moves, after, initial=start))
    needed = list(map(finishes_itself, positions)).index(True)
    yield "without its last move", moves[:-1], False, UnfinishedError
    yield "without the last move that auto-home needs", moves[: needed - 1], True, UnfinishedError

    chance = random.Random(repr(start))
    at = chance.randrange(needed)
    table = GameState(positions[at], game)
    every_move = (Move(source, target) for source, target in product(PLACES, PLACES + HOME))
    illegal = chance.choice([move for move in every_move if not table.allows(move)])
    yield f"with {illegal} put in", [*moves[:at], illegal, *moves[at:]], True, IllegalMoveError


def all_faults(folder: Path, last_deal: int) -> Iterator[str]:
    yield from board_faults(folder / "boards")
    for game in DEFAULT_GAMES:
        listed = (folder / "reference" / f"{game}-unsolvable.txt").read_text(encoding="utf-8")
        lost = {deal for deal in map(int, listed.split()) if deal <= last_deal}
        winnable = [deal for deal in range(1, last_deal + 1) if deal not in lost]
        for deal in range(1, last_deal + 1):
            if hint(deal, game).status != (Status.UNSOLVABLE if deal in lost else Status.SOLVED):
                yield f"{game.label} {deal} has the wrong status"
        yield from verify_faults(game, winnable)
        yield from hint_faults(game, winnable, "moves")
        yield from hint_faults(game, winnable, "move")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--deals", type=click.IntRange(min=1), default=100, help="Check deals 1 to N.")
def main(folder: Path, deals: int) -> None:
    logging.disable(logging.WARNING)
    faults = 0
    for fault in all_faults(folder, deals):
        print(f"FAULT: {fault}")
        faults += 1
    print(f"Faults: {faults}.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
