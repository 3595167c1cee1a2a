"""What all figures share: their parts, their look, and turning them into files."""

import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from toolkit.analysis.study import Study
from toolkit.game.games import Game
from toolkit.wording import counted, listed

# Okabe and Ito's blue and vermilion, which people with any colour blindness can tell apart.
COLOURS = {Game.FREECELL: "#0072B2", Game.BAKERS: "#D55E00"}
MARKERS = {Game.FREECELL: "o", Game.BAKERS: "s"}
INK, MUTED = "#1f2328", "#57606a"
PUBLISHED_MARK: dict[str, Any] = {
    "marker": "x",
    "color": INK,
    "linestyle": "none",
    "markersize": 5,
    "zorder": 4,
}

PAGE_WIDTH, PHONE_WIDTH = 7.0, 3.8  # inches

_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "grid.color": "#e4e7eb",
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.hashsalt": "deals",
}
# Without a date, the same data gives the same file.
_METADATA: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}

# Sizes and the height of a line in points, and the characters that fit across a page.
_TITLE_SIZE, _TITLE_LINE, _TITLE_CHARACTERS = 11.5, 14.5, 68
_NOTE_SIZE, _NOTE_LINE, _NOTE_CHARACTERS = 8, 10.5, 112
_LEGEND_CHARACTERS, _LEGEND_KEY_CHARACTERS = 112, 8
_MARGIN = 6


class NothingToDraw(Exception):
    """The study lacks the data for a figure. The message says which."""


@dataclass(frozen=True)
class Chart:
    """`title` states the finding, `note` the sample, and `draw` fills `height` inches."""

    title: str
    note: str
    draw: Callable[[Figure], None]
    height: float = 3.5

    def figure(self, width: float = PAGE_WIDTH, *, titled: bool = True) -> Figure:
        title = _wrap_evenly(self.title, int(_TITLE_CHARACTERS * width / PAGE_WIDTH))
        note = textwrap.wrap(self.note, int(_NOTE_CHARACTERS * width / PAGE_WIDTH))
        note_top = 2 * _MARGIN + len(title) * _TITLE_LINE
        heading = note_top + len(note) * _NOTE_LINE + _MARGIN if titled else 0
        height = self.height + heading / 72
        layout = ConstrainedLayoutEngine(
            w_pad=_MARGIN / 72, h_pad=0.06, rect=(0, 0, 1, self.height / height)
        )
        with matplotlib.style.context(["default", _STYLE]):
            figure = Figure((width, height), layout=layout)
            self.draw(figure)
            if titled:
                _write(figure, title, _MARGIN + 2, size=_TITLE_SIZE, weight="bold")
                _write(figure, note, note_top, size=_NOTE_SIZE, color=MUTED)
            # Laid out here, so that saving need not draw the figure twice.
            layout.execute(figure)
            figure.set_layout_engine(None)
        return figure

    def render(self, file_format: str, width: float = PAGE_WIDTH, *, titled: bool = True) -> bytes:
        """The content of a `png`, `svg` or `pdf` file."""
        content = BytesIO()
        with matplotlib.style.context(["default", _STYLE]):
            figure = self.figure(width, titled=titled)
            figure.savefig(content, format=file_format, metadata=_METADATA.get(file_format))
        return content.getvalue()


def _wrap_evenly(text: str, width: int) -> list[str]:
    """In the fewest lines, with no lone word on the last."""
    widths = range(width * 3 // 4, width + 1)
    return min((textwrap.wrap(text, each, break_on_hyphens=False) for each in widths), key=len)


def _write(figure: Figure, lines: list[str], top: float, **font: Any) -> None:
    width, height = figure.get_size_inches() * 72
    figure.text(_MARGIN / width, 1 - top / height, "\n".join(lines), va="top", **font)


def is_narrow(figure: Figure) -> bool:
    return figure.get_figwidth() < PAGE_WIDTH


def add_legend(figure: Figure, handles: list[Any]) -> None:
    """Below the axes, where it can cover no data."""
    room = _LEGEND_CHARACTERS * figure.get_figwidth() / PAGE_WIDTH
    widest = max(len(handle.get_label()) for handle in handles) + _LEGEND_KEY_CHARACTERS
    columns = max(1, int(room / widest))
    figure.legend(handles=handles, loc="outside lower center", ncols=columns)


def sample_note(sizes: Mapping[Game, int], what: str, cells: int) -> str:
    counts = listed(f"{size:,} in {game.label}" for game, size in sizes.items())
    return f"{what}, with {counted(cells, 'free cell')}: n = {counts}."


def require_grades(study: Study) -> None:
    if study.graded.is_empty():
        if any(record["solved"] for record in study.records.values()):
            raise NothingToDraw("no deal has a grade")
        raise NothingToDraw("no deal is known to be winnable")
