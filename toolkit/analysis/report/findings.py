"""The headlines, each with the deals, the efforts and the intervals that it rests on."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from toolkit.analysis.charts.chart import Chart
from toolkit.analysis.comparing.length_text import basis, claim, turn
from toolkit.analysis.comparing.lengths import Count
from toolkit.analysis.figure_names import FigureName
from toolkit.analysis.study import Study


class Finding(NamedTuple):
    figure: FigureName
    claim: str
    basis: str


def findings(study: Study, charts: Mapping[FigureName, Chart]) -> Iterator[Finding]:
    skipped = {FigureName.MOVES}  # which is about the solver as much as the deals
    if len(study.records) == len(study.cells):
        skipped.add(FigureName.FAMILY)  # which would repeat the first
    for name, chart in charts.items():
        if name is FigureName.LENGTHS:
            yield from _lengths(study)
        elif name not in skipped:
            yield Finding(name, chart.title, chart.basis)


def _lengths(study: Study) -> Iterator[Finding]:
    """Of the pair that the figure's title is about."""
    counts = next(filter(None, map(study.lengths.get, study.featured_pairs)))
    moves = counts[Count.MOVES].best
    yield Finding(FigureName.LENGTHS, claim(moves), basis(moves))
    if Count.PAR in counts:
        par = counts[Count.PAR].best
        sentences = filter(None, [claim(par), turn(moves, par)])
        yield Finding(FigureName.LENGTHS, ". ".join(sentences), basis(par))
