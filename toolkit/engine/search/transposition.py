"""The transposition table, where every search detects duplicate positions.

It is a hash table with linear probing over an array of nodes. Each node holds its whole key, so two
positions are never confused. A slot is 0 if it is empty. Otherwise its bits within `slot_mask` are
a node's index + 1, and the others are from the key's hash, so that most mismatches read no node.
"""

from typing import Protocol

from toolkit.engine.jit.decorators import inline, kernel
from toolkit.engine.jit.intrinsics import highest, prefetch, unsigned, widen
from toolkit.engine.jit.records import Array, Record, Vector
from toolkit.engine.position.board import Key

NO_NODE = -1
FEW_SLOTS = 1024
_PREFETCH_AHEAD = 16


class Keyed(Record):
    held: int  # the three words of `position.board.key_of`
    odd: int
    off_table: int


class TableCounters(Record):
    nodes: int
    slot_mask: int


class Table(Protocol):
    """The search graph, or anything else with these fields."""

    @property
    def counters(self) -> TableCounters: ...
    @property
    def nodes(self) -> Vector[Keyed]: ...
    @property
    def slots(self) -> Array: ...


@inline
def hash_of(key: Key) -> int:
    mixed = key[0] * 0x2545F4914F6CDD1D ^ key[1] * 0x5851F42D4C957F2D ^ key[2] * 0x369DEA0F31A53F85
    return (mixed ^ mixed >> 32) * 0x14057B7EF767814F >> 32 & 0xFFFFFFFF


@inline
def key_at(table: Table, index: int) -> Key:
    node = table.nodes[unsigned(index)]
    return node.held, node.odd, node.off_table


@inline
def find(table: Table, key: Key) -> tuple[int, int]:
    """The key's node or NO_NODE, and the slot where it is or belongs."""
    return find_hashed(table, key, hash_of(key))


@inline
def find_hashed(table: Table, key: Key, code: int) -> tuple[int, int]:
    mask = table.counters.slot_mask
    slot = code & mask
    while True:
        entry = widen(table.slots[unsigned(slot)])
        index = (entry & mask) - 1
        if index == NO_NODE or ((entry ^ code) & ~mask == 0 and key_at(table, index) == key):
            return index, slot
        slot = (slot + 1) & mask


@inline
def insert(table: Table, key: Key, code: int, slot: int) -> int:
    """A new node, in the slot that `find` gave. It replaces any earlier node with this key."""
    index = table.counters.nodes
    table.counters.nodes += 1
    node = table.nodes[unsigned(index)]
    node.held, node.odd, node.off_table = key
    table.slots[unsigned(slot)] = code & ~table.counters.slot_mask | index + 1
    return index


@inline
def reserve(table: Table, nodes: int) -> None:
    """Keep the table under half full with so many more nodes. Call this before `find`."""
    while 2 * (table.counters.nodes + nodes) > table.counters.slot_mask:
        rehash(table, min(4 * (table.counters.slot_mask + 1), len(table.slots)))


@inline
def clear(table: Table, slots: int) -> None:
    table.counters.nodes = 0
    rehash(table, min(1 << highest(slots), len(table.slots)))


@kernel
def rehash(table: Table, slots: int) -> None:
    table.counters.slot_mask = mask = slots - 1
    for slot in range(slots):
        table.slots[slot] = 0
    nodes = table.counters.nodes
    for index in range(nodes):
        ahead = key_at(table, min(index + _PREFETCH_AHEAD, nodes - 1))
        prefetch(table.slots, hash_of(ahead) & mask)
        key = key_at(table, index)
        table.slots[unsigned(find(table, key)[1])] = hash_of(key) & ~mask | index + 1


@inline
def prefetch_node(table: Table, index: int) -> None:
    """Both ends of the node, since it may straddle two cache lines."""
    prefetch(table.nodes, index)
    prefetch(table.nodes, index + 1)


@inline
def prefetch_match(table: Table, code: int) -> None:
    """Prefetch the node in the key's first slot, if `find_hashed` will compare the two."""
    mask = table.counters.slot_mask
    entry = widen(table.slots[unsigned(code & mask)])
    prefetch_node(table, ((entry & mask) - 1) * ((entry ^ code) & ~mask == 0))
