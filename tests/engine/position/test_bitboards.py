"""The set operations that are plain arithmetic, against the rules for one card at a time."""

import random

import pytest

from toolkit.engine.position.bitboards import bases_under, lowest_of_each_suit

COLOUR_OF_SUIT = "black", "red", "red", "black"


def as_set(cards):
    return sum(1 << card for card in set(cards))


def bases(card, by_suit):
    def matches(base):
        return base % 4 == card % 4 if by_suit else colour(base) != colour(card)

    return [base for base in range(52) if base // 4 == card // 4 + 1 and matches(base)]


def colour(card):
    return COLOUR_OF_SUIT[card % 4]


def samples():
    rng = random.Random(1)
    return [rng.sample(range(52), size) for size in range(53) for _ in range(4)]


@pytest.mark.parametrize("by_suit", [False, True])
def test_the_bases_under_cards_are_their_odd_or_even_ones(by_suit):
    for cards in samples():
        on_odd, on_even = cards[::2], cards[::3]
        expected = [
            base
            for stacked, parity in ((on_odd, 1), (on_even, 0))
            for card in stacked
            for base in bases(card, by_suit)
            if base % 2 == parity
        ]
        assert bases_under(as_set(on_odd), as_set(on_even), by_suit) == as_set(expected)


def test_the_lowest_card_of_each_suit():
    for cards in samples():
        lowest = {card % 4: card for card in sorted(cards, reverse=True)}
        assert lowest_of_each_suit(as_set(cards)) == as_set(lowest.values())
