"""Small pieces of English for messages."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def listed(words: Iterable[str]) -> str:
    """One or more words, as in "AC, 2C and AS"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last
