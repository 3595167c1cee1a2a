"""Grades of winnable deals. Numba is loaded at the first call, not on import."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from toolkit import solving
from toolkit.arguments import read_game, read_start
from toolkit.errors import DealsError
from toolkit.game.cards import Deck
from toolkit.game.games import Game
from toolkit.game.position import Position
from toolkit.grading.signals import CASUAL, LIMITS, Signals, measure
from toolkit.results import Columns, Effort, Grade, Status, Tier, columns_of
from toolkit.wording import counted

# Raise this with any change to the signals, the guide networks, their search or the tier limits.
MODEL = 2
TIER_LIMITS_FILE = Path(__file__).with_name("tier_limits.json")


def grade(
    deal: int | Position, game: Game = Game.FREECELL, *, cells: int | None = None
) -> Grade | None:
    """The grade of a numbered deal or of a position, or None if it is unsolvable."""
    game = read_game(game)
    number, position = read_start(deal, game, cells, "deal")
    status = solving.solve(position, game, effort=Effort.QUICK).status
    if status == Status.UNKNOWN:
        raise DealsError("there is no grade, as the search for a win reached its limit")
    if status == Status.UNSOLVABLE:
        return None
    return replace(_grades([0], game, len(position.cells), [position])[0], deal=number)


def grade_deals(
    deals: Sequence[int], game: Game, cells: int, starts: Sequence[Deck | Position] | None = None
) -> Columns:
    """The rows of `grades` for these winnable deals. `starts` are as for `solve_deals`."""
    return columns_of(Grade, _grades(deals, game, cells, starts))


def measure_deals(
    deals: Sequence[int],
    game: Game,
    cells: int,
    seed: int = 0,
    starts: Sequence[Deck | Position] | None = None,
) -> list[Signals]:
    layouts = solving.pack_deals(deals, game, cells, starts)
    return solving.with_solver(
        game, LIMITS, lambda solver: [measure(solver, each, cells, seed) for each in layouts]
    )


@cache
def tier_limits(game: Game, cells: int) -> tuple[float, float] | None:
    """The least difficulty of a Medium deal and of a Hard one, where they have been set."""
    limits = json.loads(TIER_LIMITS_FILE.read_bytes()).get(game, {}).get(str(cells))
    return limits and (limits[0], limits[1])


def tier_of(difficulty: float, game: Game, cells: int) -> Tier | None:
    limits = tier_limits(game, cells)
    return limits and list(Tier)[bisect_right(limits, difficulty)]


def explain(grade: Grade) -> str:
    medium, hard = tier_limits(grade.game, grade.cells)
    if grade.min_cells is None:
        need = "A search limit left open how few cells can win it."
    elif grade.min_cells == 0:
        need = "It can be won without a cell."
    else:
        need = f"It can be won with {counted(grade.min_cells, 'cell')}, and no fewer."
    wins = round(grade.win_rate * CASUAL.games)
    return (
        f"{grade.game.label} deal {grade.deal} with {counted(grade.cells, 'cell')} is "
        f"{grade.tier.title()}: its difficulty is {grade.difficulty:.2f} out of 100.\n"
        f"In this game Medium starts at {medium:.2f} and Hard at {hard:.2f}.\n"
        f"{need}\n"
        f"A simulated player who looks one step ahead and never undoes a move won {wins} of "
        f"{CASUAL.games} games.\n"
        "The difficulty also counts how a player fares with a cell fewer, and how long one who "
        "may undo has to search."
    )


def _grades(
    deals: Sequence[int], game: Game, cells: int, starts: Sequence[Deck | Position] | None
) -> list[Grade]:
    grades = []
    for deal, found in zip(deals, measure_deals(deals, game, cells, 0, starts), strict=True):
        tier = tier_of(found.difficulty, game, cells)
        measures = found.min_cells, found.win_rate, found.difficulty
        grades.append(Grade(game, cells, deal, *measures, tier, MODEL))
    return grades
