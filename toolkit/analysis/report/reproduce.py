"""The commands that compute a study again from nothing."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from toolkit.analysis.selection import Selection
from toolkit.analysis.study import Study
from toolkit.analysis.tally import MIXED, Variant
from toolkit.batch.blocks import variant_name
from toolkit.batch.coverage import Span, coverage
from toolkit.deal_sets import DealSet
from toolkit.formats.deal_words import UNNAMED_LIST, deal_words
from toolkit.game.games import Game
from toolkit.results import DEFAULT_MAX_MEMORY, DEFAULT_MAX_STATES
from toolkit.wording import counted

_MOST_LINES = 40
_DEFAULT_LIMITS = {"max_states": DEFAULT_MAX_STATES, "max_memory": DEFAULT_MAX_MEMORY}


def reproducing_commands(study: Study) -> list[str]:
    """Lines for a shell. They leave out folders, which are nobody else's business."""
    selection = study.selection
    lines = list(_filling_commands(study))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = ["# and more, for ranges that `deals status` lists"]
    if selection.has_ids:
        lines.insert(0, "deals add FILE   # each file of these deals, in the same order")
    filters = [f"--game {game}" for game in selection.games]
    filters += [f"--cells {count}" for count in selection.cells]
    if selection.deals is not None:
        source = selection.deals.population or selection.deals
        if source.file is None and not source.is_unbroken:
            export = " ".join(["deals export", UNNAMED_LIST, *filters])
            lines.insert(0, f"# In the first store: {export}")
        filters.append(deal_words(selection.deals, "--range ", _bare_name))
    report = ["deals report", *filters, *(["--no-grade"] if study.graded.is_empty() else [])]
    return [*lines, " ".join(report), " ".join(["deals stats", *filters])]


def _filling_commands(study: Study) -> Iterator[str]:
    selection, chosen = study.selection, study.selection.deals
    limits = _limit_flags(selection)
    spans = coverage(selection.store, selection.games, selection.cells)
    for record in study.summary.to_dicts():
        variant = Variant(Game(record["game"]), record["cells"])
        rules = f"--game {variant.game} --cells {variant.cells}"
        efforts = study.tally.outcomes.filter(game=record["game"], cells=variant.cells)["effort"]
        if chosen is not None and len(chosen) == record["deals"] and efforts.n_unique() == 1:
            runs = [(deal_words(chosen, file_name=_bare_name), efforts[0])]
        else:
            runs = []
            for span in _spans_of(spans, variant, chosen):
                words = f"{span.start} {span.end}"
                if span.is_scattered:
                    file = f"{variant.game}-{variant.cells}-{span.start}.csv"
                    yield f"# In the first store: deals export {file} {rules} --range {words}"
                    words = f"--deals {file}"
                runs.append((words, span.effort))
        for words, effort in runs:
            flags = limits.get((*variant, effort), "")
            yield f"deals solve-range {words} {rules} --effort {effort}{flags}"
        if record["pars"] and (record["pars"] < record["solved"] or record["par_effort"] == MIXED):
            pars = counted(record["pars"], "par")
            yield f"# `deals par` adds the {pars} of {variant_name(*variant)}, which `export` lists"
        elif record["pars"]:
            yield from (
                f"deals par {words} {rules} --effort {record['par_effort']}" for words, _ in runs
            )


def _spans_of(spans: list[Span], variant: Variant, chosen: DealSet | None) -> Iterator[Span]:
    for span in spans:
        if (span.game, span.cells) == variant and span.effort is not None:
            if chosen is None:
                yield span
            elif inside := chosen.within(span.start, span.end):
                yield replace(span, start=inside[0], end=inside[-1])


def _bare_name(file: Path) -> str:
    return file.name.encode(errors="replace").decode()  # it need not be UTF-8, as the page must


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
