"""The distance network's features of each card: how it lies, where it could go, and how soon.

They are computed for all cards at once, as vector code. A card's *low* is the lowest rank beneath
it, which says roughly when it must leave. It is *misplaced* if that is below its own rank.
"""

from math import prod
from typing import Any, NamedTuple

from toolkit.engine.jit.intrinsics import Gives, instruction
from toolkit.engine.jit.lanes import Lanes
from toolkit.engine.position.board import AT_HOME, IN_CELL
from toolkit.engine.position.layouts import SUIT_COUNT

# A card's status is its placement, and then its depth or, if it is parked, a quarter of its rank.
IN_ORDER, MISPLACED, BLOCKING, PARKED, PLACEMENTS = range(5)
DEPTHS = 4
STATUSES = PLACEMENTS * DEPTHS

# How a base relates to a card. The first three are for other columns, and come at each depth.
STAYS, LEAVES_LATER, LEAVES_SOONER, CARRIES = range(0, 4 * DEPTHS, DEPTHS)
SAME_COLUMN, BASE_PARKED, GONE, BASES = range(CARRIES + 1, CARRIES + 5)
BASE_PAIRS = BASES * (BASES + 1) // 2
MOBILITIES = 6

# A card's wait is the summed depth of the lower cards of its suit, binned at these thresholds.
WAIT_STEPS = (1, 2, 3, 5, 8, 12, 18)
WAITS, BRIEF_WAITS = len(WAIT_STEPS) + 1, 4
DEEPEST = 7

# How soon a card needs a base.
NEVER, SOME_DAY, SOON, FROM_CELL, WANTS = range(5)
# Whether a card's twin competes with it for a base, or can substitute for it as one.
UNRELATED, COMPETES, SUBSTITUTES, TWINS = range(4)
NEAR = 2

# A card's three features. Each is a mixed-radix number with these digits.
BY_BASES, BY_RELATIVES, IN_BRIEF, CARD_FEATURES = range(4)
BASES_DIGITS = STATUSES, BASE_PAIRS
RELATIVES_DIGITS = STATUSES, WAITS, WANTS, TWINS
BRIEF_DIGITS = PLACEMENTS, MOBILITIES, BRIEF_WAITS, WANTS
NOT_IN_PLAY = prod(BRIEF_DIGITS)
BRIEFS = NOT_IN_PLAY + 1


class _Cards(NamedTuple):
    depth: Lanes
    column: Lanes
    low: Lanes
    rank: Lanes


def _of_relative(lanes: Lanes, step: int, which: int, missing: int = 0) -> Lanes:
    """The value of each card's first or second base; with a step of -1, of a card it can carry."""
    return lanes.of_card(lambda card: (card + step * SUIT_COUNT) ^ which, missing)


@instruction(Gives.NOTHING)
def extract_card_features(
    builder: Any, rows: Any, depths: Any, columns: Any, lows: Any, blockers: Any
) -> None:
    """Fill a row of lanes for each feature. For a card at home, only IN_BRIEF is meaningful."""
    depth, column, low = (Lanes.at(builder, lanes) for lanes in (depths, columns, lows))
    rank = Lanes.of(builder, lambda card: card // SUIT_COUNT)
    cards = _Cards(depth, column, low, rank)
    parked, home, misplaced = column.equals(IN_CELL), column.equals(AT_HOME), low < rank
    on_table = Lanes.of_set(builder, blockers).pick(BLOCKING, misplaced.pick(MISPLACED, IN_ORDER))
    placement = parked.pick(PARKED, on_table)
    status = placement * DEPTHS + parked.pick(rank >> 2, depth.at_most(DEPTHS - 1))

    first, second = _base(cards, 1), _base(cards, 2)
    higher, lower = first.at_least(second), first.at_most(second)
    _number(BASES_DIGITS, status, (higher * (higher + 1) >> 1) + lower).store(rows, BY_BASES)

    near, wait = depth < NEAR, _wait(home.pick(0, depth.at_most(DEEPEST)))
    want = parked.pick(
        FROM_CELL, home.pick(NEVER, misplaced.pick(near.pick(SOON, SOME_DAY), NEVER))
    )
    wanted = _of_relative(want, -1, 1).at_least(_of_relative(want, -1, 2))
    as_twin = (want > SOME_DAY).pick(COMPETES, near.pick(SUBSTITUTES, UNRELATED))
    twin = as_twin.of_card(lambda card: card ^ SUIT_COUNT - 1)
    _number(RELATIVES_DIGITS, status, wait, wanted, twin).store(rows, BY_RELATIVES)

    mobility = _mobility(first).at_most(_mobility(second))
    digits = mobility, (wait + 1 >> 1).at_most(BRIEF_WAITS - 1), wanted
    in_play = home.pick(PLACEMENTS, placement), *(home.pick(0, digit) for digit in digits)
    _number(BRIEF_DIGITS, *in_play).store(rows, IN_BRIEF)


def _number(sizes: tuple[int, ...], first: Lanes, *digits: Lanes) -> Lanes:
    number = first.wide()
    for size, digit in zip(sizes[1:], digits, strict=True):
        number = number * size + digit.wide()
    return number


def _base(cards: _Cards, which: int) -> Lanes:
    column = _of_relative(cards.column, 1, which, AT_HOME)
    depth, low = _of_relative(cards.depth, 1, which), _of_relative(cards.low, 1, which)
    leaves = (low > cards.low).pick(LEAVES_LATER, LEAVES_SOONER)
    apart = (low > cards.rank).pick(STAYS, leaves) + depth.at_most(DEPTHS - 1)
    together = depth.equals(cards.depth + 1).pick(CARRIES, SAME_COLUMN)
    on_table = column.equals(cards.column).pick(together, apart)
    return column.equals(AT_HOME).pick(GONE, column.equals(IN_CELL).pick(BASE_PARKED, on_table))


def _mobility(base: Lanes) -> Lanes:
    """From 0 for an exposed base that can stay where it is, up to the last for no base nearby."""
    level = (base & DEPTHS - 1) * 2 + (base < LEAVES_LATER).pick(0, 1)
    return (base < CARRIES).pick(level.at_most(MOBILITIES - 1), MOBILITIES - 1)


def _wait(depth: Lanes) -> Lanes:
    def of_lower(lanes: Lanes, ranks: int) -> Lanes:
        return lanes.of_card(lambda card: card - ranks * SUIT_COUNT)

    cover, wait = of_lower(depth, 1), depth * 0
    for ranks in 1, 2, 4, 8:  # each doubles the ranks that are summed
        cover += of_lower(cover, ranks)
    for step in WAIT_STEPS:
        wait += (cover < step).pick(0, 1)
    return wait
