"""Bitboards: a set of cards is one integer, and the rules apply to a whole set at once.

Card `4 * (rank - 1) + suit` is that bit. A card's *bases* are the cards that it may be stacked on.
"""

import numpy as np

from toolkit.engine.jit.decorators import inline
from toolkit.engine.jit.intrinsics import unsigned, widen
from toolkit.engine.position.layouts import DECK, SUIT_COUNT

ALL_CARDS = (1 << DECK) - 1
ACES = 0b1111
KINGS = ACES << DECK - SUIT_COUNT
CLUBS = ALL_CARDS // ACES
ODD_CARDS = CLUBS * 0b1010
_LOW_SUITS = CLUBS * 0b0011
# Within one rank the suits are C D H S.
BLACK_PAIR, RED_PAIR = 0b1001, 0b0110


@inline
def _matching(cards: int, by_suit: bool) -> int:
    """The cards of the same ranks whose suits may be stacked with these."""
    if by_suit:
        return cards
    black = (cards | cards >> 3) & CLUBS
    red = (cards >> 1 | cards >> 2) & CLUBS
    return black * RED_PAIR | red * BLACK_PAIR


@inline
def bases_of(cards: int, by_suit: bool) -> int:
    return _matching(cards, by_suit) << SUIT_COUNT & ALL_CARDS


@inline
def stackable_on(cards: int, by_suit: bool) -> int:
    return _matching(cards, by_suit) >> SUIT_COUNT


_BASES, _STACKABLE = (
    np.array([[rule(1 << card, by_suit) for card in range(DECK)] for by_suit in (False, True)])
    for rule in (bases_of, stackable_on)
)


@inline
def bases_of_card(card: int, by_suit: bool) -> int:
    return widen(_BASES[unsigned(int(by_suit)), unsigned(card)])


@inline
def stackable_on_card(card: int, by_suit: bool) -> int:
    return widen(_STACKABLE[unsigned(int(by_suit)), unsigned(card)])


@inline
def base_under(card: int, odd: int, by_suit: bool) -> int:
    """The base of a stacked card. `odd` has the cards that lie on their odd-numbered base."""
    other_colour = 0 if by_suit else 1 + (~(card ^ odd >> card) & 1)
    return card + SUIT_COUNT ^ other_colour


@inline
def bases_under(on_odd: int, on_even: int, by_suit: bool) -> int:
    """The bases of the cards that lie on their odd-numbered base, and of those on the other."""
    if by_suit:
        return (on_odd & ODD_CARDS | on_even & ~ODD_CARDS) << SUIT_COUNT & ALL_CARDS
    # A base's suit is one away from its card's if just one of them is odd, and else two away.
    up, down = on_odd & ~ODD_CARDS, on_even & ODD_CARDS
    by_two = on_odd ^ up | on_even ^ down
    twins = up << 1 | down >> 1 | (by_two & _LOW_SUITS) << 2 | (by_two & ~_LOW_SUITS) >> 2
    return twins << SUIT_COUNT & ALL_CARDS


@inline
def with_higher_cards(cards: int) -> int:
    """These cards, and the higher ones of their suits."""
    cards |= cards << SUIT_COUNT
    cards |= cards << 2 * SUIT_COUNT
    cards |= cards << 4 * SUIT_COUNT
    return (cards | cards << 8 * SUIT_COUNT) & ALL_CARDS


@inline
def lowest_in_suit(cards: int, suit: int) -> int:
    """As a bitboard, which is empty if there is none."""
    in_suit = cards & CLUBS << suit
    return in_suit & -in_suit


@inline
def lowest_of_each_suit(cards: int) -> int:
    lowest = 0
    for suit in range(SUIT_COUNT):
        lowest |= lowest_in_suit(cards, suit)
    return lowest


@inline
def next_home(home: int) -> int:
    """The cards that the foundations take next."""
    return (home << SUIT_COUNT | ACES) & ~home & ALL_CARDS


@inline
def higher_in_suit(card: int) -> int:
    return CLUBS << (card + SUIT_COUNT) & ALL_CARDS


@inline
def higher_ranks(card: int) -> int:
    return -1 << (card | SUIT_COUNT - 1) + 1 & ALL_CARDS


@inline
def auto_home_cards(home: int, by_suit: bool) -> int:
    """The cards that a player's game sends home by itself. All of them are safe."""
    return next_home(home) & ~bases_of(ALL_CARDS & ~home & ~ACES, by_suit)


@inline
def safe_cards(home: int, by_suit: bool) -> int:
    """The cards that can go home without losing a win or lengthening one (a dominance rule).

    A card that could go home is only useful as a base. It is useless if each card that could be
    stacked on it is home, or could go home and is useless itself: any solution still works if such
    cards go home the first time that they move. Building in suit, every card is safe.
    """
    ready = next_home(home)
    waiting = ALL_CARDS & ~home & ~ready
    in_need_of_a_base = waiting | ready & bases_of(waiting, by_suit)
    return ready & ~bases_of(in_need_of_a_base, by_suit)
