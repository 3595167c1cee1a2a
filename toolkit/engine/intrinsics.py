"""Bit and vector instructions that Numba does not offer. LLVM fits them to any processor.

A set of cards is an integer with a bit for each. "Lanes" are an array of 64 bytes, one a card.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 64
UNITS = 32

_BIT, _BYTE, _SHORT, _INT, _WORD = (ir.IntType(bits) for bits in (1, 8, 16, 32, 64))
_BYTES = ir.VectorType(_BYTE, LANES)
_SHORTS = ir.VectorType(_SHORT, UNITS)
_INTS = ir.VectorType(_INT, UNITS)


class SumsType(types.Type):  # type: ignore[misc]
    """The 16-bit sums of a network's hidden units, held in registers."""


_sums = SumsType("Sums")
register_model(SumsType)(lambda manager, type_: models.PrimitiveModel(manager, type_, _SHORTS))


def _instruction(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make an intrinsic of `emit(builder, *arguments)`, which gets each integer as 64 bits and
    each array as the address of its data."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = zip(signature.args[0], cgutils.unpack_tuple(builder, packed[0]), strict=True)
            value = emit(builder, *(_lower(context, builder, *pair) for pair in values))
            return context.get_dummy_value() if result is types.none else value

        def typer(_: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple(arguments)), generate

        typer.__name__, typer.__doc__ = emit.__name__, emit.__doc__
        return intrinsic(typer)

    return decorate


def _lower(context: Any, builder: Any, type_: Any, value: Any) -> Any:
    if isinstance(type_, types.Array):
        return context.make_array(type_)(context, builder, value).data
    if isinstance(type_, types.Integer):
        return context.cast(builder, value, type_, types.int64)
    return value


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _load(builder: Any, address: Any, vector: Any, row: Any = None) -> Any:
    pointer = builder.bitcast(address, vector.as_pointer())
    return builder.load(pointer if row is None else builder.gep(pointer, [row]), align=1)


def _store(builder: Any, address: Any, value: Any, row: Any = None) -> None:
    pointer = builder.bitcast(address, value.type.as_pointer())
    builder.store(value, pointer if row is None else builder.gep(pointer, [row]), align=1)


def _in_every_lane(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_BYTES(None), builder.trunc(value, _BYTE), _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))


def _compare(builder: Any, operator: str, lanes: Any, value: Any) -> Any:
    flags = builder.icmp_unsigned(
        operator, _load(builder, lanes, _BYTES), _in_every_lane(builder, value)
    )
    return builder.bitcast(flags, _WORD)


def _replace(builder: Any, lanes: Any, cards: Any, values: Any) -> None:
    flags = builder.bitcast(cards, ir.VectorType(_BIT, LANES))
    _store(builder, lanes, builder.select(flags, values, _load(builder, lanes, _BYTES)))


@_instruction(types.int64)
def count(builder: Any, cards: Any) -> Any:
    return builder.ctpop(cards)


@_instruction(types.int64)
def lowest(builder: Any, cards: Any) -> Any:
    """The lowest card of a set; 64 if it is empty."""
    return builder.cttz(cards, _BIT(0))


@_instruction(types.int64)
def highest(builder: Any, cards: Any) -> Any:
    """The highest card of a set; -1 if it is empty."""
    return builder.sub(_WORD(63), builder.ctlz(cards, _BIT(0)))


@_instruction(types.int64)
def widen(builder: Any, value: Any) -> Any:
    """A stored integer as 64 signed bits, so that each kernel is compiled for one type only."""
    return value


@_instruction(types.uint64)
def unsigned(builder: Any, index: Any) -> Any:
    """An index that Numba need not check for being negative."""
    return index


@_instruction(types.none)
def prefetch(builder: Any, words: Any, index: Any) -> None:
    address = builder.bitcast(builder.gep(words, [index]), cgutils.voidptr_t)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))


@_instruction(types.int64)
def lanes_equal(builder: Any, lanes: Any, value: Any) -> Any:
    return _compare(builder, "==", lanes, value)


@_instruction(types.int64)
def lanes_below(builder: Any, lanes: Any, value: Any) -> Any:
    return _compare(builder, "<", lanes, value)


@_instruction(types.none)
def set_lanes(builder: Any, lanes: Any, cards: Any, value: Any) -> None:
    _replace(builder, lanes, cards, _in_every_lane(builder, value))


@_instruction(types.none)
def add_to_lanes(builder: Any, lanes: Any, cards: Any, amount: Any) -> None:
    sums = builder.add(_load(builder, lanes, _BYTES), _in_every_lane(builder, amount))
    _replace(builder, lanes, cards, sums)


@_instruction(types.none)
def copy_lanes(builder: Any, target: Any, source: Any) -> None:
    _store(builder, target, _load(builder, source, _BYTES))


@_instruction(_sums)
def load_row(builder: Any, table: Any, row: Any) -> Any:
    return _load(builder, table, _SHORTS, row)


@_instruction(types.none)
def store_row(builder: Any, table: Any, row: Any, sums: Any) -> None:
    _store(builder, table, sums, row)


@_instruction(_sums)
def add_row(builder: Any, sums: Any, table: Any, row: Any) -> Any:
    return builder.add(sums, _load(builder, table, _SHORTS, row))


@_instruction(types.int64)
def rectified_dot(builder: Any, sums: Any, table: Any, row: Any) -> Any:
    """The dot product of a row with the sums, of which the negative ones count as zero."""
    zero = _SHORTS(None)
    active = builder.select(builder.icmp_signed(">", sums, zero), sums, zero)
    weights = _load(builder, table, _SHORTS, row)
    products = builder.mul(builder.sext(active, _INTS), builder.sext(weights, _INTS))
    total = _call(builder, f"llvm.vector.reduce.add.v{UNITS}i32", _INT, products)
    return builder.sext(total, _WORD)
