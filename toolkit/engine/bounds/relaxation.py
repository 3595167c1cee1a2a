"""The admissible heuristic for single-card moves: the exact cost of a relaxed game.

The relaxation has unlimited cells. Every real solution is legal in it, so its cost is a lower
bound. There, nothing beats parking, and no card is parked twice. Moves home are not counted, so the
cost is the *blockers*, which lie above a lower card of their suit and must move, plus the fewest
*extra moves*: other cards to park when every suit's next card is covered. Paul and Helmert call
that a deadlock ("Optimal Solitaire Game Solutions Using A* Search and Deadlock Analysis").

Removing cards only lowers the cost. Runs that reach the bottom of a column are removed: they seldom
add a move, and without them many positions share one result. The remaining cards that are not
blockers are the *counted* cards.
"""

from toolkit.engine.bounds.decoded_key import DecodedKey, decode
from toolkit.engine.bounds.memo import UNKNOWN, Memo, clear_memo, look_up, slot_of, store
from toolkit.engine.bounds.pattern_database import (
    EXTRA_MOVE,
    NOT_COMPUTED,
    PatternDatabase,
    better_summary,
    extra_moves,
    reset_database,
    stub_summary,
)
from toolkit.engine.jit.decorators import entry, inline, kernel
from toolkit.engine.jit.intrinsics import (
    LANES,
    copy_lanes,
    count,
    each,
    lowest,
    unsigned,
    widen,
)
from toolkit.engine.jit.records import Boxed, Record, UInt8, Vector, sized
from toolkit.engine.position.bitboards import ALL_CARDS, lowest_in_suit, lowest_of_each_suit
from toolkit.engine.position.board import Problem, key_of
from toolkit.engine.position.layouts import DECK, SUIT_COUNT

# An untried branch is one integer: a lower bound on its extra moves, and then its suit.
_SUIT_BITS = 2
_TRIED = 1 << 20


class _Branch(Record):
    """What is left after one suit's lowest card is uncovered and, once it is tried, sent home."""

    cards: int
    tops: int
    pattern: int
    parked: int  # the summary of the moves that uncover the card
    cleared: int  # the columns whose topmost card went home


class _Frame(Record):
    cards: int
    slot: int
    budget: int
    best: int
    current: int  # the suit whose branch is being searched
    untried: Vector[int] = sized(SUIT_COUNT)
    branches: Vector[_Branch] = sized(SUIT_COUNT)


class Relaxation(Record):
    memo: Memo
    decoded: DecodedKey
    next_down: Vector[UInt8] = sized(LANES)  # the nearest counted card beneath a counted one
    frames: Vector[_Frame] = sized(DECK)  # the stack of `_search`
    stubs: PatternDatabase


@entry
def starting_bound(relaxations: Boxed[Relaxation], problems: Boxed[Problem]) -> int:
    """Reset the tables for a new starting position, and return its heuristic value."""
    relaxation, problem = relaxations[0], problems[0]
    clear_memo(relaxation.memo)
    reset_database(relaxation.stubs, problem)
    decoded = relaxation.decoded
    decode(decoded, relaxation.stubs, problem, key_of(problem.start))
    slot = slot_of(relaxation.memo, decoded, decoded.counted)
    summary = solve_relaxation(relaxation, problem, decoded, slot, widen(DECK))
    return count(decoded.blockers) + extra_moves(summary)


@inline
def solve_relaxation(
    relaxation: Relaxation, problem: Problem, decoded: DecodedKey, slot: int, budget: int
) -> int:
    """A position's summary: exact if its extra moves fit the budget, else a bound above that."""
    if not decoded.in_runs:
        return stub_summary(relaxation.stubs, problem, decoded.in_stubs, decoded.pattern)
    summary = look_up(relaxation.memo, slot, decoded, decoded.counted, budget)
    return _search(relaxation, problem, decoded, slot, budget) if summary == UNKNOWN else summary


@kernel
def _search(
    relaxation: Relaxation, problem: Problem, decoded: DecodedKey, slot: int, budget: int
) -> int:
    """Branch and bound over which suit to uncover next, until only cards of stubs are left."""
    height, frame = 0, relaxation.frames[0]
    cards, pattern = decoded.counted, decoded.pattern
    tops = _link_runs(relaxation, problem, decoded)
    while True:
        frame.cards, frame.slot, frame.budget = cards, slot, budget
        _list_branches(relaxation, problem, decoded, frame, tops, pattern)
        while True:
            untried, budget = frame.untried, min(frame.budget, extra_moves(frame.best))
            likeliest = min(untried[0], untried[1], untried[2], untried[3])
            if likeliest >> _SUIT_BITS <= budget:
                frame.current = likeliest % SUIT_COUNT
                untried[unsigned(frame.current)] = _TRIED
                branch = frame.branches[unsigned(frame.current)]
                _send_home(relaxation, decoded, branch)
                cards, tops, pattern = branch.cards, branch.tops, branch.pattern
                budget -= extra_moves(branch.parked)
                if cards & decoded.in_runs:
                    slot = slot_of(relaxation.memo, decoded, cards)
                    summary = look_up(relaxation.memo, slot, decoded, cards, budget)
                else:
                    summary = stub_summary(relaxation.stubs, problem, cards, pattern)
                if summary == UNKNOWN:
                    break
            else:
                summary = min(widen(frame.best), (likeliest >> _SUIT_BITS) * EXTRA_MOVE)
                store(relaxation.memo, frame.slot, decoded, frame.cards, frame.budget, summary)
                if height == 0:
                    return summary
                height -= 1
                frame = relaxation.frames[unsigned(height)]
            branch = frame.branches[unsigned(frame.current)]
            moves, columns = branch.parked & -EXTRA_MOVE, branch.parked & EXTRA_MOVE - 1
            summary = (summary & ~branch.cleared) + moves | columns
            frame.best = better_summary(frame.best, summary)
        height += 1
        frame = relaxation.frames[unsigned(height)]


@inline
def _link_runs(relaxation: Relaxation, problem: Problem, decoded: DecodedKey) -> int:
    """Fill `next_down`, and return the topmost counted card of each column."""
    copy_lanes(relaxation.next_down, relaxation.stubs.next_down)
    for card in each(decoded.in_runs):
        column = unsigned(decoded.column[unsigned(card)])
        beneath = decoded.piles[column] & decoded.in_runs & -2 << card
        of_stub = widen(relaxation.stubs.topmost[decoded.stubs[column]])
        relaxation.next_down[unsigned(card)] = lowest(beneath) if beneath else of_stub
    tops = 0
    for column in range(problem.columns):
        tops |= _topmost(relaxation.stubs, decoded, column)
    return tops


@inline
def _topmost(database: PatternDatabase, decoded: DecodedKey, column: int) -> int:
    """A column's topmost counted card, as a bitboard."""
    run = decoded.piles[unsigned(column)] & decoded.in_runs
    of_stub = 1 << widen(database.topmost[decoded.stubs[unsigned(column)]]) & ALL_CARDS
    return run & -run if run else of_stub


@inline
def _list_branches(
    relaxation: Relaxation,
    problem: Problem,
    decoded: DecodedKey,
    frame: _Frame,
    tops: int,
    pattern: int,
) -> None:
    database, cards, in_stubs = relaxation.stubs, frame.cards, decoded.in_stubs
    firsts, frame.best = lowest_of_each_suit(cards), NOT_COMPUTED
    for suit in range(SUIT_COUNT):
        frame.untried[suit] = _TRIED
    if firsts & tops:  # nothing beats a suit that is uncovered already
        firsts = 1 << lowest(firsts & tops)
    for card in each(firsts):
        column, is_in_stub = widen(decoded.column[unsigned(card)]), in_stubs >> card & 1
        run = cards & decoded.piles[unsigned(column)] & ~in_stubs
        parked = run & ((1 << card) - 1 | -is_in_stub)
        parked |= cards & in_stubs & database.above[unsigned(card)] & -is_in_stub
        suit = card % SUIT_COUNT
        branch = frame.branches[unsigned(suit)]
        branch.cards, branch.tops = cards ^ parked, tops & ~parked | 1 << card
        branch.pattern = pattern - count(parked & in_stubs) * database.stride[unsigned(card)]
        branch.parked = count(parked) * EXTRA_MOVE | (parked != 0) << column
        of_stubs = stub_summary(database, problem, branch.cards & in_stubs, branch.pattern)
        frame.untried[unsigned(suit)] = (count(parked) + extra_moves(of_stubs)) << _SUIT_BITS | suit


@inline
def _send_home(relaxation: Relaxation, decoded: DecodedKey, branch: _Branch) -> None:
    cards, tops, pattern, cleared = branch.cards, branch.tops, branch.pattern, 0
    firsts = lowest_of_each_suit(cards)
    while cards & decoded.in_runs and firsts & tops:
        card = lowest(firsts & tops)
        cards ^= 1 << card
        firsts ^= 1 << card | lowest_in_suit(cards, card % SUIT_COUNT)
        tops = tops ^ 1 << card | 1 << widen(relaxation.next_down[unsigned(card)])
        pattern -= relaxation.stubs.stride[unsigned(card)] * (decoded.in_stubs >> card & 1)
        cleared |= 1 << widen(decoded.column[unsigned(card)])
    branch.cards, branch.tops, branch.pattern, branch.cleared = cards, tops, pattern, cleared
