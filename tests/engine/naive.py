"""A breadth-first search over every single-card move, with no pruning and no engine code."""

import random
from functools import cache

import numpy as np
from numba import njit

from toolkit import Game, Position
from toolkit.game.cards import is_red, make_card, rank_of, suit_of

LOST, TOO_BIG = -1, -2
FLOOR, CELL, HOME = 52, 53, 54
UNLIMITED = 52


@cache
def fewest_moves(position, game, cells=None, most_positions=60_000):
    """The fewest moves that win, LOST or TOO_BIG. With UNLIMITED cells, nothing is stacked."""
    on = np.full(52, HOME, np.uint8)  # what each card lies on
    for column in position.columns:
        on[list(column)] = [FLOOR, *column][: len(column)]
    on[[card for card in position.cells if card is not None]] = CELL
    stacks = np.array([[fits(card, base, game) for base in range(52)] for card in range(52)])
    cells = len(position.cells) if cells is None else cells
    cost = _search(on, stacks, cells, most_positions)
    return cost if cost < 0 else cost + int((on != HOME).sum())


def fits(card, base, game):
    same = suit_of(card) == suit_of(base) if game == Game.BAKERS else is_red(card) != is_red(base)
    return same and rank_of(base) == rank_of(card) + 1


def small_position(seed, game, cells, cards):
    """A late position with uneven foundations, runs, and perhaps full cells or a gap."""
    chance = random.Random(seed)
    foundations, deck = [13] * 4, []
    suits = [chance.random() ** 2 + 0.05 for _ in range(4)]
    while len(deck) < cards:
        (suit,) = chance.choices(range(4), suits)
        if foundations[suit]:
            deck.append(make_card(foundations[suit], suit))
            foundations[suit] -= 1
    # High cards tend to come last, and so to lie on top.
    deck.sort(key=lambda card: -rank_of(card) + chance.gauss(0, 4))
    parked = tuple(deck.pop(0) if chance.random() < 0.6 else None for _ in range(cells))
    columns = [[] for _ in range(8)]
    used = columns[: chance.choice([8, 8, 8, 7])]
    while deck:
        column = next((column for column in used if not column), chance.choice(used))
        riders = [card for card in deck if column and fits(card, column[-1], game)]
        card = riders[0] if riders and chance.random() < 0.25 else deck[-1]
        deck.remove(card)
        column.append(card)
    return Position(tuple(map(tuple, columns)), parked, tuple(foundations))


@njit
def _search(start, stacks, cells, most_positions):
    """Layers go by the moves that do not go home, of which every win has the same number."""
    layer, cost = [start], 0
    done = {_key(start): False}
    while layer:
        later = layer[:0]
        while layer:
            on = layer.pop()
            if done[_key(on)]:
                continue
            done[_key(on)] = True
            if (on == HOME).all():
                return cost
            if len(done) > most_positions:
                return TOO_BIG
            for card, target in _moves(on, stacks, cells):
                after = on.copy()
                after[card] = target
                if target == HOME or _key(after) not in done:
                    done.setdefault(_key(after), False)
                    (layer if target == HOME else later).append(after)
        layer, cost = later, cost + 1
    return LOST


@njit
def _moves(on, stacks, cells):
    load = np.zeros(HOME + 1, np.int64)
    for under in on:
        load[under] += 1
    exposed = [card for card in range(52) if on[card] != HOME and not load[card]]
    moves = []
    for card in exposed:
        if card < 4 or on[card - 4] == HOME:
            moves.append((card, HOME))
        if load[CELL] < cells:
            moves.append((card, CELL))
        if cells != UNLIMITED:
            if load[FLOOR] < 8:
                moves.append((card, FLOOR))
            for base in exposed:
                if stacks[card, base] and on[base] != CELL:
                    moves.append((card, base))
    return moves


@njit
def _key(on):
    words = np.zeros(6, np.int64)
    for card in range(52):
        words[card // 10] = words[card // 10] << 6 | on[card]
    return words[0], words[1], words[2], words[3], words[4], words[5]
