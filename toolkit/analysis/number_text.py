"""How numbers are written for people."""

import math

from toolkit.analysis.text_tables import Record
from toolkit.game.games import Game

MISSING = "-"


def game_label(game: str) -> str:
    return Game(game).label


def number(value: float | None, decimals: int = 0) -> str:
    return MISSING if value is None else f"{value:z,.{decimals}f}"


def percent(share: float | None, decimals: int = 1) -> str:
    """With more decimals near 0 and 100, so that a rare exception is never rounded away."""
    if share is None:
        return MISSING
    margin = 100 * min(share, 1 - share)
    if margin <= 0:
        return f"{share:.0%}"
    return f"{share:.{max(decimals, 1 - math.floor(math.log10(margin)))}%}"


def percent_range(low: float, high: float) -> str:
    return f"{percent(low, 2).removesuffix('%')} to {percent(high, 2)}"


def signed_range(interval: tuple[float, float]) -> str:
    return f"{interval[0]:+z.2f} to {interval[1]:+z.2f}"


def deal_span(first: int, last: int) -> str:
    return f"deal {first:,}" if first == last else f"deals {first:,} to {last:,}"


def rate_interval(rate: Record) -> str:
    return percent_range(rate["ci_low"], rate["ci_high"])


def share_of_deals(rate: Record) -> str:
    """As in "75.1% of FreeCell deals", saying so if the rate leaves out unknown ones."""
    decided = "decided " if rate["unknown"] else ""
    return f"{percent(rate['solvable_rate'])} of {decided}{game_label(rate['game'])} deals"
