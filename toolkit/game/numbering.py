"""Microsoft's deal numbers, with FreeCell Pro's extension above 2^31."""

import re

from toolkit.errors import InputError
from toolkit.game.cards import DECK_SIZE, Card, Deck
from toolkit.game.games import Game
from toolkit.game.position import Position, deal_out

MAX_DEAL = 2**33 - 1

_DEAL_NUMBER = re.compile(r"(?:#|ms)?(\d{1,30}|\d{1,3}(?:[,_]\d{3}){1,9})", re.I | re.A)


def check_deal(deal: int) -> int:
    if not 1 <= deal <= MAX_DEAL:
        raise InputError(f"there is no deal {deal}: deals run from 1 to {MAX_DEAL}")
    return deal


def check_range(start: int, end: int) -> range:
    """The deals from `start` to `end`, both included."""
    if check_deal(start) > check_deal(end):
        raise InputError(f"the range {start} to {end} is empty: give the lower number first")
    return range(start, end + 1)


def parse_deal(text: str) -> int:
    """Read a number as people type it: 617, #617, ms617, 32,000 or 32_000."""
    match = _DEAL_NUMBER.fullmatch(text.strip())
    if match is None:
        raise InputError(f"{text!r} is not a deal number: deals run from 1 to {MAX_DEAL}")
    return check_deal(int(match[1].replace(",", "")))


def shuffled_deck(deal: int) -> Deck:
    """The cards of a numbered deal, which are the same in every game."""
    state = check_deal(deal) % 2**32
    deck = list(range(DECK_SIZE))
    dealt: list[Card] = []
    while deck:
        state = (214013 * state + 2531011) % 2**32
        high = state >> 16
        draw = high & 0x7FFF if deal < 2**31 else high | 0x8000 if deal < 2**32 else high + 1
        index = draw % len(deck)
        dealt.append(deck[index])
        deck[index] = deck[-1]
        deck.pop()
    return bytes(dealt)


def layout(deal: int, cells: int | None = None, game: Game = Game.FREECELL) -> Position:
    """The starting position of a numbered deal."""
    return deal_out(shuffled_deck(deal), game.rules, cells)
