"""What the heuristic and A* need to know of a position, decoded straight from its key.

That is several times faster than rebuilding its board. See `relaxation` for the terms.
"""

from typing import Any

from toolkit.engine.bounds.pattern_database import PatternDatabase
from toolkit.engine.jit.decorators import inline
from toolkit.engine.jit.intrinsics import LANES, Gives, instruction, lanes_equal, unsigned, widen
from toolkit.engine.jit.lanes import Lanes
from toolkit.engine.jit.records import Record, UInt8, UInt64, Vector, sized
from toolkit.engine.position.bitboards import ALL_CARDS, ODD_CARDS, bases_under
from toolkit.engine.position.board import Key, Problem, breaks_in, stub_of
from toolkit.engine.position.layouts import MAX_COLUMNS, NO_CARD, SUIT_COUNT

# The column of a card that is neither in a stub nor on one.
NO_STUB = MAX_COLUMNS
PLANES = 4
IN_STUB = 2**PLANES - 1
assert MAX_COLUMNS < IN_STUB

# What a card's number is XORed with for a card of the other colour, and for its twin.
_OTHER_COLOUR, _TWIN = 1, 3
# In `_trace_runs`: the card's column is not known yet, and its link is to the other twin.
_IS_LINK, _TO_TWIN = 128, 64


class DecodedKey(Record, padded=True):
    column: Vector[UInt8] = sized(LANES)
    under: Vector[UInt8] = sized(LANES)  # the card that each lies on
    planes: Vector[int] = sized(PLANES)  # 4 bits a card: column + 1 in a run, or IN_STUB
    piles: Vector[int] = sized(MAX_COLUMNS + 1)  # the cards in and on each stub
    stubs: Vector[UInt64] = sized(MAX_COLUMNS)
    stub_cards: int
    exposed: int
    blockers: int
    counted: int
    in_stubs: int  # these two are the parts of `counted`
    in_runs: int
    pattern: int  # the stubs' index in the pattern database


@inline
def decode(decoded: DecodedKey, database: PatternDatabase, problem: Problem, key: Key) -> None:
    held, odd, off_table = key
    breaks = breaks_in(key)
    stubs = tops = pattern = 0
    for column in range(problem.columns):
        decoded.stubs[unsigned(column)] = stub = stub_of(problem, breaks, unsigned(column))
        stubs |= problem.stub_cards[stub]
        tops |= 1 << widen(problem.stub_top[stub])
        pattern += database.stub_pattern[stub]
    stacked = held & ~off_table & ~stubs
    # A set, since a branch within the vector code would make LLVM handle its flags one by one.
    by_colour = 0 if problem.by_suit else ALL_CARDS
    _trace_runs(
        decoded.column,
        decoded.under,
        decoded.planes,
        problem.start.column,
        problem.under,
        stubs,
        stacked,
        by_colour,
        by_colour & ~(odd ^ ODD_CARDS),
    )
    blocking = on_stubs = 0
    for column in range(problem.columns):
        decoded.piles[unsigned(column)] = pile = lanes_equal(decoded.column, column)
        blocking |= pile & problem.stub_blocks[decoded.stubs[unsigned(column)]]
        on_stubs |= pile
    covered = bases_under(stacked & odd, stacked & ~odd, problem.by_suit)
    decoded.exposed = (tops & ALL_CARDS | stacked | odd & ~held & ~stubs) & ~covered
    decoded.blockers = problem.blocking & stubs | blocking & stacked
    decoded.stub_cards, decoded.pattern = stubs, pattern
    decoded.in_stubs, decoded.in_runs = stubs & database.counted, on_stubs & stacked & ~blocking
    decoded.counted = decoded.in_stubs | decoded.in_runs


@instruction(Gives.NOTHING)
def _trace_runs(
    builder: Any,
    columns: Any,
    unders: Any,
    planes: Any,
    first_columns: Any,
    first_unders: Any,
    *sets: Any,
) -> None:
    """Fill the first three, by pointer jumping (Wyllie, 1979). Each stacked card links to its base,
    and a round makes every link twice as long, until it reaches a card whose column is known."""
    in_stub, is_stacked, by_colour, on_twin = (Lanes.of_set(builder, cards) for cards in sets)

    def next_rank(lanes: Lanes) -> Lanes:
        higher = lanes.of_card(lambda card: card + SUIT_COUNT)
        return by_colour.pick(higher.of_card(lambda card: card ^ _OTHER_COLOUR), higher)

    def of_twin(lanes: Lanes) -> Lanes:
        return lanes.of_card(lambda card: card ^ _TWIN)

    bases = next_rank(Lanes.of(builder, int))
    under = in_stub.pick(Lanes.at(builder, first_unders), NO_CARD)
    is_stacked.pick(on_twin.pick(of_twin(bases), bases), under).store(unders, 0)

    column = in_stub.pick(Lanes.at(builder, first_columns), NO_STUB)
    column = is_stacked.pick(on_twin.pick(_IS_LINK | _TO_TWIN, _IS_LINK), column)
    for ranks in 1, 2, 4, 8:
        linked = next_rank(column) if ranks == 1 else column.of_card((ranks * SUIT_COUNT).__add__)
        linked = column.has(_TO_TWIN).pick(of_twin(linked) ^ _TO_TWIN, linked)
        column = column.has(_IS_LINK).pick(linked, column)
    column &= IN_STUB
    column.store(columns, 0)
    for plane in range(PLANES):
        in_stub.pick(IN_STUB, column + 1).has(1 << plane).store_as_set(planes, plane)
