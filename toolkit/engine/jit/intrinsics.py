"""Bit and vector instructions that Numba does not offer. LLVM fits them to any processor.

A set of cards is an integer with a bit for each. "Lanes" are an array of 64 bytes, one a card.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any

from llvmlite import ir

from toolkit.engine.jit.declarations import Role, declare

LANES = 64
UNITS = 32

_BIT, _BYTE, _SHORT, _INT, _WORD = (ir.IntType(bits) for bits in (1, 8, 16, 32, 64))
_BYTES = ir.VectorType(_BYTE, LANES)
_SHORTS = ir.VectorType(_SHORT, UNITS)
_INTS = ir.VectorType(_INT, UNITS)
SUMS_VECTOR = _SHORTS


class Gives(Enum):
    NOTHING = auto()
    INTEGER = auto()
    INDEX = auto()
    SUMS = auto()  # the 16-bit sums of a network's hidden units, held in registers
    BITS = auto()  # an iterator over the set bits of an integer
    LIKE_FIRST = auto()  # of its arguments


def instruction(gives: Gives) -> Callable[[Callable[..., Any]], Any]:
    """Let kernels call `emit(builder, *arguments)`, which gets each integer as 64 bits and each
    array as the address of its data."""

    def decorate(emit: Callable[..., Any]) -> Any:
        declare(Role.INSTRUCTION, emit, gives)
        return emit

    return decorate


_Decorator = Callable[[Callable[..., Any]], Callable[..., int]]
_gives_integer: _Decorator = instruction(Gives.INTEGER)
_gives_index: _Decorator = instruction(Gives.INDEX)
_gives_bits: Callable[[Callable[..., Any]], Callable[[int], Iterator[int]]] = instruction(
    Gives.BITS
)


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = builder.module.globals.get(name) or ir.Function(builder.module, signature, name)
    return builder.call(function, arguments)


def load(builder: Any, address: Any, vector: Any, row: Any = None) -> Any:
    pointer = builder.bitcast(address, vector.as_pointer())
    return builder.load(pointer if row is None else builder.gep(pointer, [row]), align=1)


def store(builder: Any, address: Any, value: Any, row: Any = None) -> None:
    pointer = builder.bitcast(address, value.type.as_pointer())
    builder.store(value, pointer if row is None else builder.gep(pointer, [row]), align=1)


def _in_every_lane(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_BYTES(None), builder.trunc(value, _BYTE), _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))


def _compare(builder: Any, operator: str, lanes: Any, value: Any) -> Any:
    """Signed, which is one instruction on more processors. Every lane is below 128."""
    return builder.icmp_signed(operator, lanes, _in_every_lane(builder, value))


def as_flags(builder: Any, cards: Any) -> Any:
    """A set as a flag for each lane. A plain cast would do, but is slow without AVX-512."""
    octets = builder.bitcast(cards, ir.VectorType(_BYTE, LANES // 8))
    owners = ir.VectorType(_INT, LANES)([lane // 8 for lane in range(LANES)])
    bits = _BYTES([1 << lane % 8 for lane in range(LANES)])
    return builder.icmp_unsigned(
        "==", builder.and_(builder.shuffle_vector(octets, octets, owners), bits), bits
    )


def as_set(builder: Any, flags: Any) -> Any:
    """Empty assembly hides where the set came from. Else LLVM may do later steps on the flags,
    and turn other sets into flags for that, one bit at a time."""
    keep = ir.FunctionType(_WORD, [_WORD])
    return builder.asm(keep, "", "=r,0", [builder.bitcast(flags, _WORD)], side_effect=False)


def _replace(builder: Any, lanes: Any, flags: Any, value: Any) -> None:
    values = builder.select(flags, _in_every_lane(builder, value), load(builder, lanes, _BYTES))
    store(builder, lanes, values)


@_gives_integer
def count(builder: Any, cards: Any) -> Any:
    return builder.ctpop(cards)


@_gives_integer
def lowest(builder: Any, cards: Any) -> Any:
    """The lowest card of a set; 64 if it is empty."""
    return builder.cttz(cards, _BIT(0))


@_gives_integer
def highest(builder: Any, cards: Any) -> Any:
    """The highest card of a set; -1 if it is empty."""
    return builder.sub(_WORD(63), builder.ctlz(cards, _BIT(0)))


@_gives_bits
def each(builder: Any, cards: Any) -> Any:
    """For a `for` loop: the cards of a set, from the lowest up."""
    with builder.goto_entry_block():
        rest = builder.alloca(_WORD)
    builder.store(cards, rest)
    return rest


@_gives_integer
def widen(builder: Any, value: Any) -> Any:
    """A stored integer as 64 signed bits, so that each kernel is compiled for one type only."""
    return value


@_gives_index
def unsigned(builder: Any, index: Any) -> Any:
    """An index that Numba need not check for being negative."""
    return index


@instruction(Gives.NOTHING)
def prefetch(builder: Any, words: Any, index: Any) -> None:
    address = builder.bitcast(builder.gep(words, [index]), _BYTE.as_pointer())
    call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))


@instruction(Gives.NOTHING)
def prefetch_record(builder: Any, records: Any, index: Any) -> None:
    """Every cache line of a padded record."""
    start = builder.bitcast(builder.gep(records, [index]), _BYTES.as_pointer())
    for line in range(records.type.pointee.count // LANES):
        prefetch(builder, start, _WORD(line))


@_gives_integer
def lanes_equal(builder: Any, lanes: Any, value: Any) -> Any:
    return as_set(builder, _compare(builder, "==", load(builder, lanes, _BYTES), value))


@_gives_integer
def lanes_below(builder: Any, lanes: Any, value: Any) -> Any:
    return as_set(builder, _compare(builder, "<", load(builder, lanes, _BYTES), value))


@instruction(Gives.NOTHING)
def set_lanes(builder: Any, lanes: Any, cards: Any, value: Any) -> None:
    _replace(builder, lanes, as_flags(builder, cards), value)


@instruction(Gives.NOTHING)
def set_lane(builder: Any, lanes: Any, card: Any, value: Any) -> None:
    """Writes all lanes, as storing one byte would stall the next load of them all."""
    _replace(builder, lanes, _compare(builder, "==", _BYTES(list(range(LANES))), card), value)


@instruction(Gives.NOTHING)
def increment_group(builder: Any, depths: Any, groups: Any, group: Any) -> None:
    """Add one to the depths of a group's cards."""
    members = _compare(builder, "==", load(builder, groups, _BYTES), group)
    store(
        builder, depths, builder.add(load(builder, depths, _BYTES), builder.zext(members, _BYTES))
    )


@_gives_integer
def split_groups(builder: Any, depths: Any, groups: Any, new_group: Any, *cuts: Any) -> Any:
    """The `cuts` are a group and an amount to take off its depths, and perhaps more such pairs.
    Cards that were less deep end at 0 in the new group, and are returned."""
    amounts = _BYTES(None)
    for group, amount in zip(cuts[::2], cuts[1::2], strict=True):
        members = _compare(builder, "==", load(builder, groups, _BYTES), group)
        cut = builder.select(members, _in_every_lane(builder, amount), _BYTES(None))
        amounts = call(builder, f"llvm.umax.v{LANES}i8", _BYTES, amounts, cut)
    before = load(builder, depths, _BYTES)
    split = builder.icmp_signed("<", before, amounts)
    store(builder, depths, call(builder, f"llvm.usub.sat.v{LANES}i8", _BYTES, before, amounts))
    _replace(builder, groups, split, new_group)
    return as_set(builder, split)


@instruction(Gives.NOTHING)
def count_memberships(builder: Any, target: Any, source: Any, amount: Any, *sets: Any) -> None:
    """The source's lanes, plus an amount for each of the sets that holds the lane's card."""
    total = load(builder, source, _BYTES)
    for cards in sets:
        total = builder.add(
            total,
            builder.select(as_flags(builder, cards), _in_every_lane(builder, amount), _BYTES(None)),
        )
    store(builder, target, total)


@instruction(Gives.NOTHING)
def copy_lanes(builder: Any, target: Any, source: Any) -> None:
    store(builder, target, load(builder, source, _BYTES))


@instruction(Gives.SUMS)
def load_row(builder: Any, table: Any, row: Any) -> Any:
    return load(builder, table, _SHORTS, row)


@instruction(Gives.NOTHING)
def store_row(builder: Any, table: Any, row: Any, sums: Any) -> None:
    store(builder, table, sums, row)


@instruction(Gives.SUMS)
def add_row(builder: Any, sums: Any, table: Any, row: Any) -> Any:
    return builder.add(sums, load(builder, table, _SHORTS, row))


@instruction(Gives.LIKE_FIRST)
def add_feature(builder: Any, total: Any, table: Any, row: Any) -> Any:
    """Add a feature's row to the sums. For fitting, `total` may be a count: then list the row in a
    table of 32-bit integers."""
    if total.type == _SHORTS:
        return add_row(builder, total, table, row)
    store(builder, table, builder.trunc(row, _INT), total)
    return builder.add(total, _WORD(1))


@_gives_integer
def rectified_dot(builder: Any, sums: Any, table: Any, row: Any) -> Any:
    """The dot product of a row with the sums, of which the negative ones count as zero."""
    zero = _SHORTS(None)
    active = builder.select(builder.icmp_signed(">", sums, zero), sums, zero)
    weights = load(builder, table, _SHORTS, row)
    products = builder.mul(builder.sext(active, _INTS), builder.sext(weights, _INTS))
    total = call(builder, f"llvm.vector.reduce.add.v{UNITS}i32", _INT, products)
    return builder.sext(total, _WORD)
