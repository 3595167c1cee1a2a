"""SIMD arithmetic on all cards at once, for writing an `instruction` as portable LLVM code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from llvmlite import ir

from toolkit.engine.jit.intrinsics import LANES, as_flags, as_set, load, store

_BYTE, _SHORT, _INT, _WORD = (ir.IntType(bits) for bits in (8, 16, 32, 64))

Operand: TypeAlias = "Lanes | int"


def _operator(name: str, *before: str) -> Callable[["Lanes", Operand], "Lanes"]:
    def apply(lanes: "Lanes", other: Operand) -> "Lanes":
        emit = getattr(lanes.builder, name)
        return Lanes(lanes.builder, emit(*before, lanes.value, lanes.like(other)))

    return apply


@dataclass
class Lanes:
    """A number or a flag for each card. Its operators do not compute: they emit LLVM code."""

    builder: Any
    value: Any

    __add__, __mul__, __rshift__ = _operator("add"), _operator("mul"), _operator("lshr")
    __and__, __or__, __xor__ = _operator("and_"), _operator("or_"), _operator("xor")
    # Signed, which is one instruction on more processors. So they are for numbers below 128.
    __lt__, __gt__ = _operator("icmp_signed", "<"), _operator("icmp_signed", ">")
    equals = _operator("icmp_unsigned", "==")

    @staticmethod
    def at(builder: Any, address: Any) -> "Lanes":
        return Lanes(builder, load(builder, address, ir.VectorType(_BYTE, LANES)))

    @staticmethod
    def of_set(builder: Any, cards: Any) -> "Lanes":
        return Lanes(builder, as_flags(builder, cards))

    @staticmethod
    def of(builder: Any, number: Callable[[int], int]) -> "Lanes":
        return Lanes(builder, ir.VectorType(_BYTE, LANES)([number(card) for card in range(LANES)]))

    def like(self, other: Operand) -> Any:
        return other.value if isinstance(other, Lanes) else self.value.type(other)

    def pick(self, if_so: Operand, if_not: Operand) -> "Lanes":
        like = Lanes.of(self.builder, int).like
        return Lanes(self.builder, self.builder.select(self.value, like(if_so), like(if_not)))

    def has(self, bits: int) -> "Lanes":
        return (self & bits).equals(bits)

    def at_most(self, other: Operand) -> "Lanes":
        return (self < other).pick(self, other)

    def at_least(self, other: Operand) -> "Lanes":
        return (self > other).pick(self, other)

    def of_card(self, card: Callable[[int], int], missing: int = 0) -> "Lanes":
        """A permutation: each card gets the value of `card(it)`, or `missing`."""
        picks = [card(lane) if 0 <= card(lane) < LANES else LANES for lane in range(LANES)]
        order = ir.VectorType(_INT, LANES)(picks)
        return Lanes(
            self.builder, self.builder.shuffle_vector(self.value, self.like(missing), order)
        )

    def wide(self) -> "Lanes":
        """Widened from eight bits to sixteen."""
        return Lanes(self.builder, self.builder.zext(self.value, ir.VectorType(_SHORT, LANES)))

    def store(self, address: Any, row: int) -> None:
        store(self.builder, address, self.value, _WORD(row))

    def store_as_set(self, address: Any, row: int) -> None:
        store(self.builder, address, as_set(self.builder, self.value), _WORD(row))
