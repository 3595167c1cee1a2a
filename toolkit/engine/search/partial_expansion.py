"""The moves that A* makes, with partial expansion (Yoshizumi, Miura and Ishida, 2000).

The heuristic allows one move for each blocker, and the fewest extra moves. So a move's *rise in f*
has a lower bound that is known before its child is built:

- one for each card that it moves that is neither a blocker nor counted;
- one if it moves a counted card of a column that is not useful;
- one if its card becomes a blocker.

A node's *f budget* is how far f can rise and still beat the best win. Moves that exceed it are
never generated. The moves are those of `position.moves`, but they are made on keys, not boards.
"""

from typing import NamedTuple

from toolkit.engine.bounds.decoded_key import DecodedKey
from toolkit.engine.jit.decorators import inline
from toolkit.engine.jit.intrinsics import count, each, lowest, unsigned, widen
from toolkit.engine.jit.records import Int16, Int32, Record, UInt32, Vector, sized
from toolkit.engine.position.bitboards import (
    ALL_CARDS,
    CLUBS,
    ODD_CARDS,
    base_under,
    next_home,
    safe_cards,
    stackable_on,
)
from toolkit.engine.position.board import Key, Problem
from toolkit.engine.position.layouts import DECK, MAX_CELLS, NO_CARD, SUIT_COUNT
from toolkit.engine.position.moves import EMPTY_COLUMN, IN_PLACE_OF, MAX_MOVES, TO_HOME, make_move
from toolkit.engine.search.full_positions import has_no_move, is_deadlocked, is_full
from toolkit.engine.search.move_pruning import LastMove, is_pruned, last_move, stackable_after
from toolkit.engine.search.transposition import Keyed

# Positions are expanded in batches, so that their memory accesses overlap.
BATCH = 24
MAX_SUCCESSORS = BATCH * MAX_MOVES


class Successor(Keyed):
    code: UInt32  # the key's hash
    parent: Int32
    move: Int32
    f_rise: Int16
    only_unparks: bool  # the move takes a card out of a cell, and changes nothing else


class ExpansionBuffer(Record):
    cover: Vector[int] = sized(DECK + 1)  # the cards on top of each buried card within reach
    within: Vector[int] = sized(MAX_CELLS + 1)  # the cards that parking so many can expose
    total: int
    successors: Vector[Successor] = sized(MAX_SUCCESSORS)


class Parent(NamedTuple):
    node: int
    key: Key
    safe: int
    useless: int  # the counted cards of the columns that are not useful
    f_budget: int


@inline
def generate_successors(
    buffer: ExpansionBuffer,
    problem: Problem,
    decoded: DecodedKey,
    node: int,
    key: Key,
    summary: int,
    f_budget: int,
    last: LastMove,
) -> None:
    held, odd, off_table = key
    cells, home, bottoms = held & off_table, off_table & ~held, odd & ~held
    useless = 0
    for column in range(problem.columns):
        useless |= decoded.piles[unsigned(column)] & (summary >> column & 1) - 1
    safe, free = safe_cards(home, problem.by_suit), problem.cells - count(cells)
    parent = Parent(node, key, safe, useless & decoded.counted, f_budget)
    reach = _reach(buffer, decoded, cells, safe | last.placed, free)
    to_home, reach = reach & next_home(home) & ~last.placed, reach & ~safe
    movers = reach if f_budget else reach & (decoded.blockers | decoded.counted & ~useless)

    bases, stacked = reach & ~cells, held & ~off_table
    to_odd = _stackable(buffer, problem, last, bases & ODD_CARDS, free) & ~(stacked & odd)
    to_even = _stackable(buffer, problem, last, bases & ~ODD_CARDS, free) & ~(stacked & ~odd)
    to_odd, to_even = to_odd & movers, to_even & movers
    while to_odd | to_even:
        # Unparking comes first, because it can show that the parent is dominated.
        card = lowest((to_odd | to_even) & cells or to_odd | to_even)
        base, on_card = base_under(card, to_odd, problem.by_suit), _cover(buffer, card)
        to_odd, to_even = to_odd & ~(1 << card), to_even & ~(1 << card & ~to_odd)
        parked = on_card | _cover(buffer, base)
        is_legal = (count(parked) <= free) & (on_card >> base & 1 == 0)
        if is_legal & (not is_pruned(last, card, base, parked)):
            _generate(buffer, problem, decoded, parent, card, base, parked)

    for card in each(to_home):
        _generate(buffer, problem, decoded, parent, card, TO_HOME, _cover(buffer, card))

    movers &= problem.column_starters & ~bottoms
    if count(bottoms) < problem.columns:
        for card in each(movers & ~last.placed):
            _generate(buffer, problem, decoded, parent, card, EMPTY_COLUMN, _cover(buffer, card))
    elif free and f_budget:  # no optimal relaxed solution moves a bottom card
        for bottom in each(bottoms & reach & buffer.within[unsigned(free - 1)] & ~last.placed):
            cleared = _cover(buffer, bottom) | 1 << bottom
            for card in each(movers & (cleared | buffer.within[unsigned(free - count(cleared))])):
                parked = cleared | _cover(buffer, card)
                _generate(buffer, problem, decoded, parent, card, IN_PLACE_OF + bottom, parked)


@inline
def _reach(buffer: ExpansionBuffer, decoded: DecodedKey, cells: int, fixed: int, free: int) -> int:
    """The cards that parking can expose, if no fixed card is parked."""
    layer = decoded.exposed
    reach = layer | cells
    buffer.within[0] = reach
    for depth in range(free):
        cards, layer = layer & ~fixed, 0
        for card in each(cards):
            below = widen(decoded.under[unsigned(card)])
            buffer.cover[unsigned(below)] = _cover(buffer, card) | 1 << card
            layer |= 1 << below & ALL_CARDS
        reach |= layer
        buffer.within[unsigned(depth + 1)] = reach
    return reach


@inline
def _cover(buffer: ExpansionBuffer, card: int) -> int:
    return widen(buffer.cover[unsigned(card)] & (buffer.within[0] >> card & 1) - 1)


@inline
def _stackable(
    buffer: ExpansionBuffer, problem: Problem, last: LastMove, bases: int, free: int
) -> int:
    """The cards that may have a move onto these bases. It only saves testing the others."""
    exposed, by_suit = buffer.within[0], problem.by_suit
    cards = stackable_after(last, bases & exposed, by_suit)
    cards |= stackable_on(bases & exposed, by_suit) & ~exposed
    with_a_cell_left = buffer.within[unsigned(max(free - 1, 0))]
    return widen(cards | stackable_on(bases & ~exposed, by_suit) & with_a_cell_left)


@inline
def _generate(
    buffer: ExpansionBuffer,
    problem: Problem,
    decoded: DecodedKey,
    parent: Parent,
    card: int,
    to: int,
    parked: int,
) -> None:
    """Buffer one move's successor. If the card lay on its target, it is in `parked` as well."""
    bit, goes_home = 1 << card, to == TO_HOME
    gone, base = parked | bit, min(to, NO_CARD)
    moved = parked if goes_home else gone
    # The lower card of its suit must still be there once the base is uncovered.
    beneath = decoded.piles[unsigned(decoded.column[unsigned(base)])] & decoded.stub_cards & ~gone
    new_blocker = bit if beneath & CLUBS << card % SUIT_COUNT & bit - 1 else 0
    f_rise = count(moved & ~(decoded.blockers | decoded.counted)) + (parked >> card & 1)
    f_rise += (moved & parent.useless != 0) + (new_blocker != 0)
    if f_rise > parent.f_budget:
        return

    below, decoded.under[unsigned(card)] = widen(decoded.under[unsigned(card)]), base
    exposed = (decoded.exposed | 1 << below) & ~gone & ~(1 << base) & ALL_CARDS
    key, exposed = _after(problem, decoded, parent, card, to, gone, exposed)
    move, is_dropped = make_move(card, to, count(parked) + (not goes_home)), False
    if is_full(problem, key):
        at_no_rise = (decoded.blockers | decoded.counted) & ~gone | new_blocker
        movable = ALL_CARDS if f_rise < parent.f_budget else at_no_rise
        last = last_move(problem, parent.key, key, move, exposed & ~decoded.exposed)
        is_dropped = has_no_move(problem, key, exposed, movable, last) or is_deadlocked(
            problem, key, exposed, movable, decoded.under
        )
    decoded.under[unsigned(card)] = below
    if not is_dropped:
        successor = buffer.successors[unsigned(buffer.total)]
        buffer.total += 1
        successor.held, successor.odd, successor.off_table = key
        successor.parent, successor.move, successor.f_rise = parent.node, move, f_rise
        successor.only_unparks = (parent.key[2] ^ key[2]) == bit and not goes_home


@inline
def _after(
    problem: Problem,
    decoded: DecodedKey,
    parent: Parent,
    card: int,
    to: int,
    gone: int,
    exposed: int,
) -> tuple[Key, int]:
    """The key and the exposed cards once the `gone` cards are lifted, one of them is put down, and
    the safe cards have gone home."""
    held, odd, off_table = parent.key
    held, odd, off_table = held | gone, odd & ~gone, off_table | gone
    bit, is_bottom, safe = 1 << card, to >= NO_CARD, parent.safe
    if to == TO_HOME:
        held ^= bit
        safe = safe_cards(off_table & ~held, problem.by_suit)
    else:
        held, off_table, exposed = held ^ is_bottom << card, off_table ^ bit, exposed | bit
        odd |= (to & 1 | is_bottom) << card
    while safe & (exposed | held & off_table):
        leaving = lowest(safe & (exposed | held & off_table))
        if exposed >> leaving & 1:
            exposed ^= 1 << leaving | 1 << widen(decoded.under[unsigned(leaving)]) & ALL_CARDS
        held, odd = held & ~(1 << leaving), odd & ~(1 << leaving)
        off_table |= 1 << leaving
        safe = safe_cards(off_table & ~held, problem.by_suit)
    return (held, odd, off_table), exposed
