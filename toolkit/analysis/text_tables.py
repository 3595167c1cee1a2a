"""Tables for people, which the terminal, Markdown and the report each lay out in their own way."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

Record: TypeAlias = dict[str, Any]
# Each column's heading, and how to write a record's cell under it.
Cells: TypeAlias = Mapping[str, Callable[[Record], str]]

_NOTE_WIDTH = 79


@dataclass(frozen=True)
class TextTable:
    """The columns named in `labels` hold words and align left; the others align right."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: Sequence[str] = ()
    notes: Sequence[str] = ()

    @classmethod
    def of(
        cls,
        title: str,
        records: Sequence[Record],
        columns: Cells,
        labels: Sequence[str],
        notes: Sequence[str] = (),
    ) -> Self:
        rows = [[cell(record) for cell in columns.values()] for record in records]
        return cls(title, list(columns), rows, labels, notes)

    def plain(self) -> str:
        lines = ["  ".join(row).rstrip() for row in self._aligned([self.header, *self.rows])]
        notes = [textwrap.fill(note, _NOTE_WIDTH) for note in self.notes]
        return "\n".join([self.title, *lines, *notes]) + "\n"

    def markdown(self) -> str:
        rule = [":--" if name in self.labels else "--:" for name in self.header]
        lines = [f"| {' | '.join(row)} |" for row in self._aligned([self.header, rule, *self.rows])]
        return "\n\n".join([f"## {self.title}", "\n".join(lines), *self.notes]) + "\n"

    def _aligned(self, rows: Sequence[Sequence[str]]) -> list[list[str]]:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return [
            [
                cell.ljust(width) if name in self.labels else cell.rjust(width)
                for name, cell, width in zip(self.header, row, widths, strict=True)
            ]
            for row in rows
        ]
