"""The relaxation's cost for the stubs alone: a pattern database (Culberson and Schaeffer, 1998).

Cards only leave a stub from its top, so the numbers of counted cards in the stubs, as mixed-radix
digits, give an index: the *pattern*. Entries are computed on demand. See `relaxation` for terms.
"""

from toolkit.engine.jit.decorators import inline, kernel
from toolkit.engine.jit.intrinsics import LANES, count, each, lowest, unsigned, widen
from toolkit.engine.jit.records import Record, UInt8, UInt16, UInt32, Vector, sized
from toolkit.engine.position.bitboards import lowest_of_each_suit
from toolkit.engine.position.board import (
    STUBS,
    Board,
    Problem,
    break_cards,
    column_of,
    stub_of,
    stubs_of,
)
from toolkit.engine.position.layouts import DECK, MAX_COLUMNS, NO_CARD

# Enough for any eight columns. A column that does not fit is left out, which stays admissible.
MAX_PATTERNS = 8**4 * 7**4

# A *summary* is the fewest extra moves times EXTRA_MOVE, plus a bit for each *useful* column: one
# whose topmost counted card is parked by some optimal solution of the relaxation.
EXTRA_MOVE = 1 << MAX_COLUMNS
NOT_COMPUTED = 2**16 - 1
# A short search computes few of the entries, so it lists them, and only those are emptied.
MOST_LISTED = 1 << 15


class PatternDatabase(Record):
    next_down: Vector[UInt8] = sized(LANES)  # the nearest counted card beneath each
    counted: int  # the cards that patterns stand for
    stride: Vector[int] = sized(DECK)  # what each card adds to the pattern
    above: Vector[int] = sized(DECK)  # the counted cards above each
    stub_pattern: Vector[int] = sized(STUBS)  # what each stub adds to the pattern
    topmost: Vector[UInt8] = sized(STUBS)  # each stub's topmost counted card
    stack_cards: Vector[int] = sized(DECK + 1)  # the stack of `_compute`
    stack_patterns: Vector[int] = sized(DECK + 1)
    patterns: int
    computed: int  # entries
    listed: Vector[UInt32] = sized(MOST_LISTED)
    summaries: Vector[UInt16] = sized(MAX_PATTERNS)  # each XOR NOT_COMPUTED, so that 0 is empty


@inline
def extra_moves(summary: int) -> int:
    return summary >> MAX_COLUMNS


@inline
def better_summary(first: int, second: int) -> int:
    return first | second if extra_moves(first) == extra_moves(second) else min(first, second)


@kernel
def reset_database(database: PatternDatabase, problem: Problem) -> None:
    """Empty the database, and index the stubs of a new starting position."""
    _empty(database)
    patterns, database.counted = 1, 0
    for column in range(problem.columns):
        longest = widen(stub_of(problem, break_cards(problem.start), column))
        cards = problem.stub_cards[longest] & ~problem.blocking
        cards *= patterns * (count(cards) + 1) <= MAX_PATTERNS
        database.counted |= cards
        for stub in stubs_of(problem, column):
            database.stub_pattern[stub] = patterns * count(cards & problem.stub_cards[stub])
            database.topmost[stub] = _counted_from(problem, cards, widen(problem.stub_top[stub]))
        stride, patterns = patterns, patterns * (count(cards) + 1)
        for card in each(cards):
            database.stride[card] = stride
            database.above[card] = cards & ~problem.beneath[card] & ~(1 << card)
            database.next_down[card] = _counted_from(problem, cards, widen(problem.under[card]))
    database.patterns, database.summaries[0] = patterns, NOT_COMPUTED


@inline
def _empty(database: PatternDatabase) -> None:
    if database.computed > MOST_LISTED:
        for pattern in range(database.patterns):
            database.summaries[unsigned(pattern)] = 0
    else:
        for index in range(database.computed):
            database.summaries[database.listed[unsigned(index)]] = 0
    database.computed = 0


@inline
def _entry(database: PatternDatabase, pattern: int) -> int:
    return widen(database.summaries[unsigned(pattern)]) ^ NOT_COMPUTED


@inline
def _counted_from(problem: Problem, counted: int, card: int) -> int:
    while card != NO_CARD and not counted >> card & 1:
        card = widen(problem.under[card])
    return card


@inline
def stub_summary(database: PatternDatabase, problem: Problem, cards: int, pattern: int) -> int:
    if _entry(database, pattern) == NOT_COMPUTED:
        _compute(database, problem.start, cards, pattern)
    return _entry(database, pattern)


@kernel
def _compute(database: PatternDatabase, start: Board, cards: int, pattern: int) -> None:
    """Fill an entry, after those that it depends on: some suit's lowest card goes home next."""
    height = 0
    while height >= 0:
        database.stack_cards[height], database.stack_patterns[height] = cards, pattern
        best, missing, missing_pattern = NOT_COMPUTED, 0, 0
        firsts = lowest_of_each_suit(cards)
        while firsts:
            card = unsigned(lowest(firsts))
            firsts &= firsts - 1
            parked, column = cards & database.above[card], 1 << column_of(start, card)
            rest = pattern - (count(parked) + 1) * database.stride[card]
            summary = _entry(database, rest)
            if parked == 0:  # going home at once never costs more, so no other suit matters
                best, missing, firsts = summary & ~column, 0, 0
            else:
                best = better_summary(best, count(parked) * EXTRA_MOVE + summary | column)
            if summary == NOT_COMPUTED:
                missing, missing_pattern = parked | 1 << widen(card), rest
        if missing:
            cards, pattern, height = cards ^ missing, missing_pattern, height + 1
        else:
            database.summaries[unsigned(pattern)] = best ^ NOT_COMPUTED
            database.listed[unsigned(database.computed % MOST_LISTED)] = pattern
            database.computed += 1
            height -= 1
            cards, pattern = database.stack_cards[height], database.stack_patterns[height]
