"""The distance network's vector arithmetic, as portable LLVM code.

The first layer and the moves' layer sum in eight bits, with saturation. That halves their tables,
which then fit in the processor's second cache. The second layer sums in sixteen.
"""

from typing import Any

import numpy as np
from llvmlite import ir

from toolkit.engine.eval.distance.features import MOVE_FEATURES
from toolkit.engine.jit.intrinsics import UNITS, Gives, call, instruction, load, store
from toolkit.engine.jit.records import Array

# The first layer has PARTS * UNITS units.
PARTS = 2
MIX_SHIFT = 10
BYTE_SHIFT = 5  # the low bits that a sum loses in eight bits

_BYTE, _SHORT, _INT, _WORD = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_BYTES, _SHORTS, _INTS = (ir.VectorType(kind, UNITS) for kind in (_BYTE, _SHORT, _INT))
_GROUP = ir.VectorType(_BYTE, PARTS * UNITS)


def as_bytes(weights: Array) -> Array:
    rounded: Array = (weights + (1 << BYTE_SHIFT - 1)) >> BYTE_SHIFT
    return rounded.clip(-128, 127).astype(np.int8)


@instruction(Gives.NOTHING)
def store_bytes(builder: Any, table: Any, row: Any, sums: Any) -> None:
    """As `as_bytes`, into a table whose rows have UNITS bytes."""
    value = builder.ashr(builder.add(sums, _SHORTS(1 << BYTE_SHIFT - 1)), _SHORTS(BYTE_SHIFT))
    for name, limit in ("smax", -128), ("smin", 127):
        value = call(builder, f"llvm.{name}.v{UNITS}i16", _SHORTS, value, _SHORTS(limit))
    store(builder, table, builder.trunc(value, _BYTES), row)


@instruction(Gives.NOTHING)
def copy_group(builder: Any, groups: Any, group: Any, table: Any, row: Any) -> None:
    store(builder, groups, load(builder, table, _GROUP, row), group)


@instruction(Gives.NOTHING)
def add_to_group(builder: Any, groups: Any, group: Any, table: Any, *rows: Any) -> None:
    total = load(builder, groups, _GROUP, group)
    for row in rows:
        total = _plus(builder, total, load(builder, table, _GROUP, row))
    store(builder, groups, total, group)


@instruction(Gives.SUMS)
def sum_move_rows(builder: Any, context: Any, table: Any, rows: Any) -> Any:
    total = load(builder, context, _BYTES)
    for index in range(MOVE_FEATURES):
        row = load(builder, rows, _WORD, _WORD(index))
        total = _plus(builder, total, load(builder, table, _BYTES, row))
    return builder.sext(total, _SHORTS)


def _plus(builder: Any, first: Any, second: Any) -> Any:
    return call(builder, f"llvm.sadd.sat.v{first.type.count}i8", first.type, first, second)


@instruction(Gives.SUMS)
def add_rectified(builder: Any, total: Any, table: Any, row: Any) -> Any:
    """Add a row of UNITS bytes, of which the negative ones count as zero."""
    units = load(builder, table, _BYTES, row)
    active = call(builder, f"llvm.smax.v{UNITS}i8", _BYTES, units, _BYTES(None))
    return builder.add(total, builder.zext(active, _SHORTS))


@instruction(Gives.SUMS)
def mix(builder: Any, inputs: Any, table: Any, first: Any) -> Any:
    """Multiply the first layer's outputs by a matrix that starts at row `first`. Each pair of
    outputs has two rows, in which its two weights for one unit lie side by side."""
    both, products = ir.VectorType(_SHORT, 2 * UNITS), ir.VectorType(_INT, 2 * UNITS)
    matrix = builder.gep(builder.bitcast(table, _SHORTS.as_pointer()), [first])
    total = _INTS(None)
    for index in map(_WORD, range(PARTS * UNITS // 2)):
        pair = builder.insert_element(_INTS(None), load(builder, inputs, _INT, index), _INT(0))
        spread = builder.bitcast(builder.shuffle_vector(pair, pair, _INTS(None)), both)
        weights = load(builder, matrix, both, index)
        terms = builder.mul(builder.sext(spread, products), builder.sext(weights, products))
        even, odd = (
            builder.shuffle_vector(terms, terms, _INTS(list(range(start, 2 * UNITS, 2))))
            for start in (0, 1)
        )
        total = builder.add(total, builder.add(even, odd))
    return builder.trunc(builder.ashr(total, _INTS(MIX_SHIFT - BYTE_SHIFT)), _SHORTS)
