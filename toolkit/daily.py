"""Choosing a deal to play: the day's, or a random one of a tier. Neither needs a store."""

import datetime
import random
from collections.abc import Iterable, Iterator

from toolkit import grading
from toolkit.errors import DealsError, InputError
from toolkit.game.games import DEFAULT_CELLS, Game
from toolkit.results import Grade, Tier

# Most FreeCell programs open the deals up to a million, and many go no further.
PORTABLE_DEALS = 1_000_000

# Each day of a cycle owns its candidates, so no deal comes twice in a cycle (nearly 11 years).
CYCLE_DAYS = 4000
_CANDIDATES_A_DAY = PORTABLE_DEALS // CYCLE_DAYS

# Both are coprime to the counts that they step through, so that stepping is a shuffle.
_DEAL_STRIDE = 618_033
_CYCLE_STRIDE = 97

_RANDOM_TRIES = 50_000


def today() -> datetime.date:
    """The date in UTC, so that the whole world plays the same deal."""
    return datetime.datetime.now(datetime.UTC).date()


def calendar_dates(first: datetime.date, days: int) -> Iterator[datetime.date]:
    if days - 1 > (datetime.date.max - first).days:
        raise InputError(f"{days:,} days from {first} run past {datetime.date.max}")
    return (first + datetime.timedelta(day) for day in range(days))


def daily_deal(date: datetime.date, game: Game = Game.FREECELL) -> int:
    """The day's deal: winnable and Medium with four cells, and set by the date and game alone."""
    return daily_grade(date, game).deal


def daily_grade(date: datetime.date, game: Game = Game.FREECELL) -> Grade:
    """The grade of the day's deal."""
    return _first_in_tier(daily_candidates(date), Tier.MEDIUM, game, DEFAULT_CELLS)


def daily_candidates(date: datetime.date) -> list[int]:
    """The deals that a day may take, in the order in which it tries them."""
    cycle, day = divmod(date.toordinal(), CYCLE_DAYS)
    # Each cycle starts elsewhere in the day's list, so that it is no rerun of the last one.
    turns = (
        (cycle * _CYCLE_STRIDE + turn) % _CANDIDATES_A_DAY for turn in range(_CANDIDATES_A_DAY)
    )
    return [(turn * CYCLE_DAYS + day) * _DEAL_STRIDE % PORTABLE_DEALS + 1 for turn in turns]


def random_deal(tier: Tier, game: Game = Game.FREECELL, cells: int = DEFAULT_CELLS) -> int:
    """A random winnable deal of a tier."""
    candidates = (random.randint(1, PORTABLE_DEALS) for _ in range(_RANDOM_TRIES))
    return _first_in_tier(candidates, tier, game, cells).deal


def _first_in_tier(candidates: Iterable[int], tier: Tier, game: Game, cells: int) -> Grade:
    for deal in candidates:
        grade = grading.grade(deal, game, cells=cells)
        if grade is not None and grade.tier == tier:
            return grade
    raise DealsError(f"found no {tier} deal of {game.label} with --cells {cells}: try more cells")
