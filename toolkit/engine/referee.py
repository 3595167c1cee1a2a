"""The replay that every solution must pass. It shares no code with the searches' moves."""

import numpy as np

from toolkit.engine.intrinsics import widen
from toolkit.engine.jit import Array, Boxed, Record, entry, inline, kernel
from toolkit.engine.layouts import COLUMNS, MAX_CELLS, NO_CARD, RANKS, SUITS

INVALID = -1

# Places are the columns, then the cells, then home.
HOME = COLUMNS + MAX_CELLS
NOWHERE = HOME + 1
PLACE_OF_LETTER = np.full(256, NOWHERE, np.uint8)
PLACE_OF_LETTER[list(b"12345678abcdefgih")] = range(NOWHERE)


@entry
def count_player_moves(
    layouts: Boxed, by_suit: bool, cells: int, text: Array, moves: int, scratch: Array
) -> int:
    """Replay single-card moves: INVALID unless they are legal and win, else the moves that a
    player would make. `scratch` is room for two layouts."""
    scratch[0] = layouts[0]
    table = scratch[0]
    player_moves = counted = 0
    for step in range(moves):
        source, target = _read(text, step)
        card = _legal_card(table, by_suit, cells, source, target)
        if card == NO_CARD:
            return INVALID
        if target == HOME:
            player_moves += not _goes_home_by_itself(table, by_suit, card)
        elif step >= counted:
            player_moves += 1
            counted = step + _steps_of_run(scratch, by_suit, cells, text, step, moves)
        _transfer(table, card, source, target)
    for suit in range(SUITS):
        if table.foundations[suit] != RANKS:
            return INVALID
    return player_moves


@inline
def _read(text: Array, step: int) -> tuple[int, int]:
    return widen(PLACE_OF_LETTER[text[3 * step]]), widen(PLACE_OF_LETTER[text[3 * step + 1]])


@inline
def _is_red(card: int) -> bool:
    return (card % SUITS == 1) | (card % SUITS == 2)


@inline
def _fits(card: int, base: int, by_suit: bool) -> bool:
    suits_fit = card % SUITS == base % SUITS if by_suit else _is_red(card) != _is_red(base)
    return suits_fit & (base // SUITS == card // SUITS + 1)


@inline
def _exposed(table: Record, place: int) -> int:
    if place < COLUMNS:
        height = widen(table.heights[place])
        return widen(table.piles[place, height - 1]) if height else NO_CARD
    return widen(table.cells[place - COLUMNS]) if place < HOME else NO_CARD


@inline
def _legal_card(table: Record, by_suit: bool, cells: int, source: int, target: int) -> int:
    """The card that the move takes, or NO_CARD if the move is illegal."""
    card, base = _exposed(table, source), _exposed(table, target)
    if target == HOME:
        legal = table.foundations[card % SUITS] == card // SUITS
    elif target < COLUMNS:
        legal = base == NO_CARD or _fits(card, base, by_suit)
    else:
        legal = target < COLUMNS + cells and base == NO_CARD
        for earlier in range(COLUMNS, min(target, HOME)):
            legal &= _exposed(table, earlier) != NO_CARD
    return card if legal else NO_CARD


@inline
def _transfer(table: Record, card: int, source: int, target: int) -> None:
    if source < COLUMNS:
        table.heights[source] -= 1
    else:
        table.cells[source - COLUMNS] = NO_CARD
    if target < COLUMNS:
        table.piles[target, table.heights[target]] = card
        table.heights[target] += 1
    elif target < HOME:
        table.cells[target - COLUMNS] = card
    else:
        table.foundations[card % SUITS] += 1


@inline
def _goes_home_by_itself(table: Record, by_suit: bool, card: int) -> bool:
    clubs, diamonds = table.foundations[0], table.foundations[1]
    hearts, spades = table.foundations[2], table.foundations[3]
    opposite = min(clubs, spades) if _is_red(card) else min(diamonds, hearts)
    return bool(by_suit | (card // SUITS <= max(widen(opposite), 1)))


@kernel
def _steps_of_run(
    scratch: Array, by_suit: bool, cells: int, text: Array, first: int, moves: int
) -> int:
    """The most steps from `first` that together are one legal move of a run; else 1."""
    table, ahead = scratch[0], scratch[1]
    column = _read(text, first)[0]
    run = _run_in(table, by_suit, column) if column < COLUMNS else 0
    steps = 1
    if run & (run - 1) == 0:
        return steps
    scratch[1] = table
    for step in range(first, moves):
        source, target = _read(text, step)
        card = _legal_card(ahead, by_suit, cells, source, target)
        if target == HOME or not run >> card & 1:
            break
        _transfer(ahead, card, source, target)
        if target < COLUMNS and card == _exposed(table, column):
            size = widen(ahead.heights[target]) - table.heights[target]
            moved_whole = size > 1 and size == widen(table.heights[column]) - ahead.heights[column]
            if moved_whole and size <= _longest_run(table, cells, target):
                steps = step + 1 - first
    return steps


@inline
def _run_in(table: Record, by_suit: bool, column: int) -> int:
    """The ordered cards at the end of a column, a bit for each."""
    row = widen(table.heights[column]) - 1
    run = 1 << widen(table.piles[column, row])
    while row and _fits(
        widen(table.piles[column, row]), widen(table.piles[column, row - 1]), by_suit
    ):
        row -= 1
        run |= 1 << widen(table.piles[column, row])
    return run


@inline
def _longest_run(table: Record, cells: int, target: int) -> int:
    longest = 1
    for cell in range(cells):
        longest += table.cells[cell] == NO_CARD
    for column in range(COLUMNS):
        longest <<= column != target and table.heights[column] == 0
    return longest
