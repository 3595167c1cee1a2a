"""The distance network's vector arithmetic, as portable LLVM code."""

from typing import Any

from llvmlite import ir

from toolkit.engine.jit.intrinsics import UNITS, Gives, instruction, load

# The first layer has PARTS * UNITS units.
PARTS = 2
MIX_SHIFT = 10

_BYTE, _SHORT, _INT, _WORD = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_SHORTS, _INTS = ir.VectorType(_SHORT, UNITS), ir.VectorType(_INT, UNITS)


@instruction(Gives.SUMS)
def add_rectified(builder: Any, total: Any, acc: Any) -> Any:
    zero = _SHORTS(None)
    return builder.add(total, builder.select(builder.icmp_signed(">", acc, zero), acc, zero))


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
    return builder.trunc(builder.ashr(total, _INTS(MIX_SHIFT)), _SHORTS)
