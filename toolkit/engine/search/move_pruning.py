"""Move pruning for A*: moves that need not follow the last one (Burch and Holte, 2012).

Of two orders of independent moves, only one is generated. Moves onto a base are ordered by their
cards, and come before all others. One is pruned if it comes before the last move, and could have
been made before it to the same effect.

The card that the last move placed is not parked, or moved with no parking first: one move would
have done for the two.
"""

from typing import NamedTuple

from toolkit.engine.jit.decorators import inline
from toolkit.engine.jit.intrinsics import count, each, unsigned, widen
from toolkit.engine.position.bitboards import ALL_CARDS, bases_under, stackable_on
from toolkit.engine.position.board import Key, Problem, breaks_in
from toolkit.engine.position.layouts import NO_CARD
from toolkit.engine.position.moves import TO_HOME, card_of, cost_of, target_of


class LastMove(NamedTuple):
    earlier: int  # the cards whose moves onto a base come before it
    touched: int  # the cards that it moved or uncovered
    room: int  # the cells that were free all through it
    placed: int  # its card, unless it sent a card home


@inline
def last_move(problem: Problem, before: Key, after: Key, move: int, uncovered: int) -> LastMove:
    """What pruning needs to know of the move that led from one key to the other."""
    card, target = card_of(move), target_of(move)
    sent_home = after[2] & ~after[0] != before[2] & ~before[0]
    earlier = (1 << card) - 1 if target < NO_CARD else ALL_CARDS
    room = problem.cells - count(before[0] & before[2]) - cost_of(move) + (target != TO_HOME)
    return LastMove(earlier, _moved(before, after) | uncovered, room, (not sent_home) << card)


@inline
def uncovered_between(problem: Problem, before: Key, after: Key) -> int:
    held, odd, off_table = before
    moved = _moved(before, after)
    stacked = moved & held & ~off_table
    uncovered = bases_under(stacked & odd, stacked & ~odd, problem.by_suit)
    for card in each(moved & breaks_in(before)):
        uncovered |= 1 << widen(problem.under[unsigned(card)])
    return uncovered


@inline
def _moved(before: Key, after: Key) -> int:
    return before[0] ^ after[0] | before[1] ^ after[1] | before[2] ^ after[2]


@inline
def is_pruned(last: LastMove, card: int, base: int, parked: int) -> bool:
    """For a move onto a base."""
    is_earlier = last.earlier >> card & 1 != 0
    is_independent = (parked | 1 << card | 1 << base) & last.touched == 0
    is_out_of_order = is_earlier & is_independent & (count(parked) <= last.room)
    return is_out_of_order | (parked | 1 << card == last.placed)


@inline
def stackable_after(last: LastMove, bases: int, by_suit: bool) -> int:
    """The cards whose move onto one of these bases, with no parking, is not pruned."""
    in_order = stackable_on(bases, by_suit) & (last.touched | ~last.earlier)
    return (in_order | stackable_on(bases & last.touched, by_suit)) & ~last.placed
