"""A hash table of solved relaxations, for positions that have counted cards in runs.

A slot is four words. Their low 52 bits hold the `DecodedKey.planes` of the cards, an exact key.
Their high bits hold the epoch, the extra moves, the useful columns, and whether the summary is
exact or only a lower bound. See `relaxation` and `pattern_database` for the terms.
"""

from toolkit.engine.bounds.decoded_key import PLANES, DecodedKey
from toolkit.engine.bounds.pattern_database import EXTRA_MOVE, extra_moves
from toolkit.engine.jit.decorators import inline
from toolkit.engine.jit.intrinsics import highest, prefetch, unsigned
from toolkit.engine.jit.records import Record, Vector, sized
from toolkit.engine.position.bitboards import ALL_CARDS
from toolkit.engine.position.layouts import DECK

FEWEST_SLOTS, MOST_SLOTS = 1 << 14, 1 << 16
EPOCHS = 1 << 63 - DECK
UNKNOWN = -1


class Memo(Record, padded=True):
    words: Vector[int] = sized(PLANES * MOST_SLOTS)
    epoch: int  # rises with each starting position, which invalidates all entries at once
    slot_mask: int


@inline
def clear_memo(memo: Memo) -> None:
    memo.epoch, memo.slot_mask = memo.epoch + 1, FEWEST_SLOTS - 1
    if memo.epoch == EPOCHS:
        memo.epoch = 1
        for slot in range(MOST_SLOTS):
            memo.words[unsigned(PLANES * slot)] = 0


@inline
def grow_memo(memo: Memo, slots: int) -> None:
    """Grow to about so many slots. A small search is faster with a small table."""
    memo.slot_mask |= (1 << highest(min(slots | 1, MOST_SLOTS))) - 1


@inline
def slot_of(memo: Memo, decoded: DecodedKey, cards: int) -> int:
    """The first word of the slot for these of a position's cards. It is prefetched."""
    planes = decoded.planes
    code = (cards & planes[0]) * 0x2545F4914F6CDD1D + (cards & planes[1]) * 0x5851F42D4C957F2D
    code += (cards & planes[2]) * 0x369DEA0F31A53F85 + (cards & planes[3]) * 0x14057B7EF767814F
    slot = PLANES * ((code ^ code >> 32) * 0x2545F4914F6CDD1D >> 40 & memo.slot_mask)
    prefetch(memo.words, slot)
    return slot


@inline
def look_up(memo: Memo, slot: int, decoded: DecodedKey, cards: int, budget: int) -> int:
    """The summary, if it is exact or known to be above the budget; else UNKNOWN."""
    words, planes = memo.words, decoded.planes
    first, second = words[unsigned(slot)], words[unsigned(slot + 1)]
    third, fourth = words[unsigned(slot + 2)], words[unsigned(slot + 3)]
    differences = (
        second ^ cards & planes[1] | third ^ cards & planes[2] | fourth ^ cards & planes[3]
    )
    if differences & ALL_CARDS | first ^ (cards & planes[0] | memo.epoch << DECK):
        return UNKNOWN
    summary = (second >> DECK) * EXTRA_MOVE | third >> DECK
    return summary if fourth >> DECK or extra_moves(summary) > budget else UNKNOWN


@inline
def store(
    memo: Memo, slot: int, decoded: DecodedKey, cards: int, budget: int, summary: int
) -> None:
    words, planes = memo.words, decoded.planes
    words[unsigned(slot)] = cards & planes[0] | memo.epoch << DECK
    words[unsigned(slot + 1)] = cards & planes[1] | extra_moves(summary) << DECK
    words[unsigned(slot + 2)] = cards & planes[2] | (summary & EXTRA_MOVE - 1) << DECK
    words[unsigned(slot + 3)] = cards & planes[3] | (extra_moves(summary) <= budget) << DECK
