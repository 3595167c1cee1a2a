"""The study as one HTML page that needs no other file."""

import base64
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from toolkit import grading
from toolkit.analysis import number_text, views
from toolkit.analysis.charts import build_charts
from toolkit.analysis.charts.chart import COLOURS, PAGE_WIDTH, PHONE_WIDTH, Chart
from toolkit.analysis.notable import NotableDeals
from toolkit.analysis.published import AUTHORS, beside_published
from toolkit.analysis.reproduce import reproducing_commands
from toolkit.analysis.study import Study
from toolkit.version import __version__
from toolkit.wording import counted, listed


class Picture(NamedTuple):
    """A chart drawn for a page and for a phone, with its words left as text for the browser."""

    title: str
    note: str
    wide: str
    narrow: str


def render_report(study: Study) -> str:
    charts, left_out = build_charts(study)
    templates = Environment(
        loader=PackageLoader("toolkit.analysis"),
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
        pictures={name: _picture(chart) for name, chart in charts.items()},
        left_out=left_out,
        notable=NotableDeals.of(study),
        published=[row for row in beside_published(study.rates) if row["published"]],
        commands=reproducing_commands(study.selection, graded=not study.graded.is_empty()),
        views=views,
        percent_range=number_text.percent_range,
        colours=COLOURS,
        authors=AUTHORS,
        model=grading.MODEL,
        version=__version__,
    )


def _picture(chart: Chart) -> Picture:
    wide, narrow = (
        "data:image/svg+xml;base64,"
        + base64.b64encode(chart.render("svg", width, titled=False)).decode()
        for width in (PAGE_WIDTH, PHONE_WIDTH)
    )
    return Picture(chart.title, chart.note, wide, narrow)
