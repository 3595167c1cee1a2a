"""The study as one HTML page that needs no other file."""

import base64
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from toolkit import grading
from toolkit.analysis import number_text, views
from toolkit.analysis.charts import build_charts
from toolkit.analysis.charts.chart import COLOURS, PAGE_WIDTH, PHONE_WIDTH, Chart, cells_note
from toolkit.analysis.published import AUTHORS, beside_published
from toolkit.analysis.report.notable import NotableDeals
from toolkit.analysis.report.reproduce import reproducing_commands
from toolkit.analysis.study import Study
from toolkit.version import __version__
from toolkit.wording import counted, listed

_MOST_NAMED_GAMES = 3


class Picture(NamedTuple):
    """A chart drawn for a page and for a phone, with its words left as text for the browser."""

    title: str
    note: str
    wide: str
    narrow: str


def render_report(study: Study) -> str:
    charts, left_out = build_charts(study)
    templates = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    for write in (number_text.number, number_text.percent, counted, listed):
        templates.filters[write.__name__] = write
    return templates.get_template("report.html").render(
        study=study,
        heading=_heading(study),
        scope=_scope(study),
        pictures={name: _picture(chart) for name, chart in charts.items()},
        left_out=left_out,
        notable=NotableDeals.of(study),
        published=[row for row in beside_published(study.rates) if row["published"]],
        commands=reproducing_commands(study),
        views=views,
        percent_range=number_text.percent_range,
        colours=COLOURS,
        authors=AUTHORS,
        model=grading.MODEL,
        version=__version__,
    )


def _heading(study: Study) -> str:
    labels = [game.label for game in study.records]
    if len(labels) > _MOST_NAMED_GAMES:
        return f"{len(labels)} games of the FreeCell family compared"
    return f"{listed(labels)} {'compared' if len(labels) > 1 else 'in figures'}"


def _scope(study: Study) -> str:
    """Which deals the page is about."""
    chosen, sizes = study.selection.deals, study.summary["deals"]
    first, last = min(study.summary["first_deal"]), max(study.summary["last_deal"])
    if study.selection.has_ids:
        added = counted(study.selection.store.boards.count, "deal")
        is_whole = min(sizes) == study.selection.store.boards.count
        deals = f"{'A' if is_whole else 'Part of a'} collection of {added}, added as boards"
    else:
        if first == last:
            deals = f"Deal {first:,}"
        elif min(sizes) == last - first + 1:
            deals = f"Deals {first:,} to {last:,}"
        elif chosen is not None and min(sizes) == len(chosen):
            deals = chosen.description.capitalize()
        else:
            deals = f"Some of the deals from {first:,} to {last:,}"
        deals += " in Microsoft's numbering"
    return f"{deals}, with {cells_note(study.cells)}"


def _picture(chart: Chart) -> Picture:
    wide, narrow = (
        "data:image/svg+xml;base64,"
        + base64.b64encode(chart.render("svg", width, titled=False)).decode()
        for width in (PAGE_WIDTH, PHONE_WIDTH)
    )
    return Picture(chart.title, chart.note, wide, narrow)
