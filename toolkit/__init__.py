"""Solve, grade and compare deals of the FreeCell family. `docs/api.md` describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from toolkit.arguments import deal_layout as layout
from toolkit.arguments import sample_deals
from toolkit.errors import DealsError, InputError
from toolkit.game.games import Game
from toolkit.game.position import Position
from toolkit.results import Effort, Grade, Limits, Par, Result, Status, Tier
from toolkit.version import __version__

if TYPE_CHECKING:
    from toolkit.batch.jobs import grade_range, par_range, solve_range
    from toolkit.batch.store import Store
    from toolkit.batch.upkeep.adding import Addition, add_boards
    from toolkit.daily import daily_deal
    from toolkit.formats.boards import parse_board, read_board
    from toolkit.formats.readings import verify_solution
    from toolkit.grading import grade
    from toolkit.hints import Hint, hint
    from toolkit.pars import par
    from toolkit.solving import solve

__all__ = [
    "Addition",
    "DealsError",
    "Effort",
    "Game",
    "Grade",
    "Hint",
    "InputError",
    "Limits",
    "Par",
    "Position",
    "Result",
    "Status",
    "Store",
    "Tier",
    "__version__",
    "add_boards",
    "daily_deal",
    "grade",
    "grade_range",
    "hint",
    "layout",
    "par",
    "par_range",
    "parse_board",
    "read_board",
    "sample_deals",
    "solve",
    "solve_range",
    "verify_solution",
]

# Imported on first use, since every command imports this package and polars is slow to load.
_MODULES = {
    "grade_range": "batch.jobs",
    "par_range": "batch.jobs",
    "solve_range": "batch.jobs",
    "add_boards": "batch.upkeep.adding",
    "Addition": "batch.upkeep.adding",
    "Store": "batch.store",
    "daily_deal": "daily",
    "parse_board": "formats.boards",
    "read_board": "formats.boards",
    "verify_solution": "formats.readings",
    "grade": "grading",
    "Hint": "hints",
    "hint": "hints",
    "par": "pars",
    "solve": "solving",
}

if not TYPE_CHECKING:  # so that a type checker still catches a misspelt name

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
