"""Finding a deck's Microsoft number, without trying each of the 2^33.

The generator's state is 32 bits, and a card is drawn by its high half modulo the cards left. So
the first card leaves one first state in 52, and each further card about one in 50 of those.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from toolkit.game.cards import DECK_SIZE, Deck
from toolkit.game.numbering import INCREMENT, MULTIPLIER

_HALF = 2**16
_STATES = 2**32
_INVERSE = pow(MULTIPLIER, -1, _STATES)


def microsoft_number(deck: Deck) -> int | None:
    """The lowest number that deals this deck, or None."""
    picks = _picks(deck)
    highs = np.arange(_HALF)
    # Below 2^32 a draw ignores the state's top bit, so the states below 2^31 stand for all.
    blocks = [
        (0, 2**31, highs & 0x7FFF),
        (2**31, 2**31, highs | 0x8000),
        (2**32, 2**32, highs + 1),
    ]
    for first, size, draws in blocks:
        fits = [draws % (DECK_SIZE - dealt) == pick for dealt, pick in enumerate(picks)]
        seeds = [(state - INCREMENT) * _INVERSE % size for state in _first_states(fits, size)]
        if deals := [first + seed for seed in seeds if first + seed]:
            return min(deals)
    return None


def _picks(deck: Deck) -> list[int]:
    """Where each card lay among those left, when it was drawn."""
    left = list(range(DECK_SIZE))
    picks = []
    for card in deck:
        picks.append(left.index(card))
        left[picks[-1]] = left[-1]
        left.pop()
    return picks


def _first_states(fits: list[NDArray[np.bool_]], size: int) -> Iterator[int]:
    """The states that draw the first card, and lead to all the others.

    `fits[n][high]` tells whether a state with that high half draws card n.
    """
    lows = np.arange(_HALF, dtype=np.uint32)
    for high in np.flatnonzero(fits[0][: size // _HALF]):
        firsts = states = lows + np.uint32(high * _HALF)
        for fit in fits[1:]:
            states = states * np.uint32(MULTIPLIER) + np.uint32(INCREMENT)
            kept = np.flatnonzero(fit.take(states >> 16))
            firsts, states = firsts[kept], states[kept]
            if not len(kept):
                break
        yield from firsts.tolist()
