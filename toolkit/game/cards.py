"""A card is an integer from 0 to 51, in the order AC AD AH AS 2C ... KS."""

from collections.abc import Iterable
from typing import TypeAlias

Card: TypeAlias = int
# All 52 cards in dealing order, a byte each.
Deck: TypeAlias = bytes

RANK_LETTERS = "A23456789TJQK"
SUIT_LETTERS = "CDHS"
CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
ACE, KING = 1, 13
DECK_SIZE = 52


def make_card(rank: int, suit: int) -> Card:
    return (rank - 1) * 4 + suit


def rank_of(card: Card) -> int:
    """From 1 for an ace to 13 for a king."""
    return card // 4 + 1


def suit_of(card: Card) -> int:
    return card % 4


def is_red(card: Card) -> bool:
    return suit_of(card) in (DIAMONDS, HEARTS)


def card_name(card: Card) -> str:
    return RANK_LETTERS[rank_of(card) - 1] + SUIT_LETTERS[suit_of(card)]


def card_names(cards: Iterable[Card]) -> str:
    return " ".join(map(card_name, cards))
