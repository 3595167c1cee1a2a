"""Grades of winnable deals. Numba is loaded at the first call, not on import."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from toolkit import solving
from toolkit.errors import DealsError
from toolkit.game.numbering import check_deal
from toolkit.game.variants import DEFAULT_CELLS, Game, check_cells
from toolkit.game.wording import counted
from toolkit.grading.signals import CASUAL, LIMITS, Signals, measure
from toolkit.results import Columns, Effort, Grade, Status, Tier, columns_of

# Raise this with any change to the signals, the guide networks, their search or the tier limits.
MODEL = 2
TIER_LIMITS_FILE = Path(__file__).with_name("tier_limits.json")


def grade(deal: int, game: Game = Game.FREECELL, *, cells: int = DEFAULT_CELLS) -> Grade | None:
    """The grade of a deal, or None if it is unsolvable."""
    status = solving.solve(deal, game, cells=cells, effort=Effort.QUICK).status
    if status == Status.UNKNOWN:
        raise DealsError(f"cannot grade deal {deal}: the search for a win reached its limit")
    return _grades([deal], Game(game), cells)[0] if status == Status.SOLVED else None


def grade_deals(deals: Sequence[int], game: Game, cells: int) -> Columns:
    """The rows of `grades` for these deals, which must be winnable."""
    return columns_of(Grade, _grades(deals, game, cells))


def measure_deals(deals: Sequence[int], game: Game, cells: int, seed: int = 0) -> list[Signals]:
    from toolkit.engine.layouts import deal_layouts

    solving.load_engine()
    check_cells(cells)
    layouts = deal_layouts([check_deal(deal) for deal in deals])
    return solving.with_solver(
        game, LIMITS, lambda solver: [measure(solver, each, cells, seed) for each in layouts]
    )


@cache
def tier_limits(game: Game, cells: int) -> tuple[float, float]:
    """The least difficulty of a Medium deal, and of a Hard one."""
    medium, hard = json.loads(TIER_LIMITS_FILE.read_bytes())[game][str(check_cells(cells))]
    return medium, hard


def tier_of(difficulty: float, game: Game, cells: int) -> Tier:
    return list(Tier)[bisect_right(tier_limits(game, cells), difficulty)]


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


def _grades(deals: Sequence[int], game: Game, cells: int) -> list[Grade]:
    grades = []
    for deal, found in zip(deals, measure_deals(deals, game, cells), strict=True):
        tier = tier_of(found.difficulty, game, cells)
        measures = found.min_cells, found.win_rate, found.difficulty
        grades.append(Grade(game, cells, deal, *measures, tier, MODEL))
    return grades
