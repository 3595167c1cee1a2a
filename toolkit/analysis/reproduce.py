"""The commands that compute a study again from nothing."""

import polars as pl

from toolkit.analysis.selection import Selection
from toolkit.batch.coverage import coverage
from toolkit.results import DEFAULT_MAX_MEMORY, DEFAULT_MAX_STATES

_MOST_RANGES = 30
_DEFAULT_LIMITS = {"max_states": DEFAULT_MAX_STATES, "max_memory": DEFAULT_MAX_MEMORY}


def reproducing_commands(selection: Selection, *, graded: bool) -> list[str]:
    """Lines for a shell. They leave out the store, whose place is nobody else's business."""
    solving = _solving_commands(selection)
    if (more := len(solving) - _MOST_RANGES) > 0:
        solving[_MOST_RANGES:] = [f"# and {more:,} more, for ranges that `deals status` lists"]
    filters = [f"--game {game}" for game in selection.games]
    filters += [f"--cells {count}" for count in selection.cells]
    if selection.deals is not None:
        filters.append(f"--range {selection.deals[0]} {selection.deals[-1]}")
    report = ["deals report", *filters, *([] if graded else ["--no-grade"])]
    return [*solving, " ".join(report), " ".join(["deals stats", *filters])]


def _solving_commands(selection: Selection) -> list[str]:
    limits = _limit_flags(selection)
    cells_of: dict[tuple[int, int, str, str, str], list[int]] = {}
    for span in coverage(selection.store, selection.games, selection.cells):
        start, end = span.start, span.end
        if selection.deals is not None:
            start, end = max(start, selection.deals[0]), min(end, selection.deals[-1])
        if span.effort is not None and start <= end:
            flags = limits.get((span.game, span.cells, span.effort), "")
            cells_of.setdefault((start, end, span.game, span.effort, flags), []).append(span.cells)
    return [
        f"deals solve-range {start} {end} --game {game} --effort {effort}"
        f"{''.join(f' --cells {count}' for count in cells)}{flags}"
        for (start, end, game, effort, flags), cells in cells_of.items()
    ]


def _limit_flags(selection: Selection) -> dict[tuple[str, int, str], str]:
    """The highest limits used for each game, cell count and effort, where not the defaults."""
    key = ["game", "cells", "effort"]
    used = pl.concat(rows.unique() for rows in selection.batches([*key, *_DEFAULT_LIMITS]))
    return {
        (row["game"], row["cells"], row["effort"]): "".join(
            f" --{name.replace('_', '-')} {row[name]}"
            for name, default in _DEFAULT_LIMITS.items()
            if row[name] != default
        )
        for row in used.group_by(key).max().to_dicts()
    }
