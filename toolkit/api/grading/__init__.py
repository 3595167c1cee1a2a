"""Grades of winnable deals. The engine is loaded at the first call, not on import."""

from collections.abc import Sequence
from functools import cache, partial

from toolkit.api import solving
from toolkit.api.grading.percentiles import tier_limits, tier_of
from toolkit.api.grading.signals import LIMITS, Signals, measure_all
from toolkit.base.errors import DealsError
from toolkit.game.cards import Deck
from toolkit.game.games import Game
from toolkit.game.position import Position
from toolkit.model.arguments import read_game, read_start
from toolkit.model.results import Columns, Effort, Grade, Status, columns_of

__all__ = ["MODEL", "grade", "grade_deals", "grade_of", "measure_deals", "tier_limits", "tier_of"]

# Raise this with any change to the players, the signals or the tier limits.
MODEL = 3


def grade(
    deal: int | Position, game: Game = Game.FREECELL, *, cells: int | None = None
) -> Grade | None:
    """The grade of a numbered deal or of a position, or None if it is unsolvable."""
    game = read_game(game)
    number, position = read_start(deal, game, cells, "deal")
    signals = measure_position(position, game)
    return signals and grade_of(signals, game, len(position.cells), number)


def grade_deals(
    deals: Sequence[int],
    game: Game,
    cells: int,
    starts: Sequence[Deck | Position] | None = None,
    *,
    keep_solver: bool = False,
) -> Columns:
    """The rows of `grades` for these winnable deals. The rest is as for `solve_deals`."""
    found = measure_deals(deals, game, cells, starts=starts, keep_solver=keep_solver)
    measured = zip(found, deals, strict=True)
    return columns_of(Grade, [grade_of(signals, game, cells, deal) for signals, deal in measured])


def grade_of(signals: Signals, game: Game, cells: int, deal: int | None) -> Grade:
    measures = signals.min_cells, signals.win_rate, signals.difficulty
    tier = tier_of(signals.difficulty, game, cells)
    return Grade(game, cells, deal, *measures, tier, MODEL, signals.difficulty_error)


def measure_position(position: Position, game: Game) -> Signals | None:
    """None if it is unsolvable."""
    status = solving.solve(position, game, effort=Effort.QUICK).status
    if status == Status.UNKNOWN:
        raise DealsError("there is no grade, as the search for a win reached its limit")
    if status == Status.UNSOLVABLE:
        return None
    return measure_deals([0], game, len(position.cells), starts=[position])[0]


def measure_deals(
    deals: Sequence[int],
    game: Game,
    cells: int,
    seed: int = 0,
    starts: Sequence[Deck | Position] | None = None,
    keep_solver: bool = False,
) -> list[Signals]:
    layouts = solving.pack_deals(deals, game, cells, starts)
    load_players()
    work = partial(measure_all, rules=game.rules, layouts=layouts, cells=cells, seed=seed)
    return solving.with_solver(game, LIMITS, work, keep_solver=keep_solver)


@cache
def load_players() -> None:
    from toolkit.api.grading.skill_levels import CASUAL
    from toolkit.engine.drivers.simulator import Simulator
    from toolkit.engine.jit.cache import load

    def play_a_game() -> None:
        simulator = Simulator(game.rules)
        simulator.deal(layout, game.rules.cells, 0)
        simulator.climb((CASUAL,), 0, [0])

    game = Game.FREECELL  # any game compiles them for all
    [layout] = solving.pack_deals([1], game, game.rules.cells, None)
    load("simulated players", play_a_game)
