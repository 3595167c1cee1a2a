import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toolkit.game.identifying import microsoft_number
from toolkit.game.numbering import MAX_DEAL, shuffled_deck


@pytest.mark.parametrize("deal", [1, 617, 2**31 - 1, 2**31, 3_000_000_000, 2**32, MAX_DEAL])
def test_a_deck_gives_its_number(deal):
    assert microsoft_number(shuffled_deck(deal)) == deal


@settings(max_examples=8)
@given(st.integers(1, MAX_DEAL))
def test_any_number_is_found(deal):
    assert microsoft_number(shuffled_deck(deal)) == deal


def test_a_deck_that_differs_only_in_its_last_cards_has_none():
    deck = shuffled_deck(617)
    assert microsoft_number(deck[:50] + deck[:49:-1]) is None
