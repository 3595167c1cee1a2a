"""Tables for people, which the terminal, Markdown and the report each lay out in their own way."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias, TypeVar

Record: TypeAlias = dict[str, Any]
Row = TypeVar("Row")
# Each column's heading, and how to write a record's cell under it.
Cells: TypeAlias = Mapping[str, Callable[[Row], str]]

_NOTE_WIDTH = 79


@dataclass(frozen=True)
class TextTable:
    """The columns named in `labels` hold words and align left; the others align right."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: Sequence[str] = ()
    notes: Sequence[str] = ()
    commands: Sequence[str] = ()  # one for each row, which only the report has room for

    @classmethod
    def of(
        cls,
        title: str,
        records: Sequence[Row],
        columns: Cells[Row],
        labels: Sequence[str],
        notes: Sequence[str] = (),
    ) -> Self:
        rows = [[cell(record) for cell in columns.values()] for record in records]
        return cls(title, list(columns), rows, labels, notes)

    def plain(self) -> str:
        notes = [textwrap.fill(note, _NOTE_WIDTH) for note in self.notes]
        return "\n".join([self.title, self._laid_out("plain"), *notes]) + "\n"

    def markdown(self) -> str:
        return "\n\n".join([f"## {self.title}", self._laid_out("pipe"), *self.notes]) + "\n"

    def _laid_out(self, style: str) -> str:
        import tabulate

        sides = ["left" if name in self.labels else "right" for name in self.header]
        tabulate.MIN_PADDING = 0  # its only way to keep a column as narrow as its heading
        return tabulate.tabulate(
            self.rows, self.header, style, colalign=sides, disable_numparse=True
        )
