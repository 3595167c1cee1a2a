"""The simulated players. Any change here changes every grade, and the daily deal."""

from typing import NamedTuple


class Player(NamedTuple):
    noise: int  # how far it misjudges a position, in sixteenths of a step
    lookahead: int  # the positions that it tries before committing to one
    patience: int  # the positions that it tries in all


# Over the lowest levels the noise falls, and over the others the lookahead rises.
_CARELESS = [(2000, 8), (1000, 10), (512, 13), (320, 16), (220, 19), (160, 22)]
_LOOKAHEADS = [
    *(1, 2, 3, 4, 6, 8, 11, 14, 18, 23, 29, 36, 45, 56, 70, 86, 105),
    *(130, 160, 200, 250, 310, 390, 490, 620, 800, 1050, 1400, 1900, 2700, 4000),
]
SKILL_LEVELS = (
    *(Player(noise, 1, patience) for noise, patience in _CARELESS),
    *(Player(112, lookahead, 3 * lookahead + 20) for lookahead in _LOOKAHEADS),
)
# The steps of the staircase. Large ones come first, and their games do not count.
APPROACH = (3, 2, 2)
STRIDES = (*APPROACH, 2, *[1] * 24)

# This player's share of wins is `win_rate`.
CASUAL, CASUAL_GAMES = Player(48, 1, 200), 16
# This one plays with one cell fewer.
FRUGAL, FRUGAL_GAMES = Player(80, 24, 100), 10
