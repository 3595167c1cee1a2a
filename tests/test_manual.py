"""The manual's commands run as they are written, but on fewer deals."""

import re
import shlex
import shutil

import pytest

from tests.batch.command import deals
from tests.test_product import PAGES, ROOT
from toolkit.analysis.charts.chart import Chart

FEW = 6
# These need a cluster, another program or a person.
NOT_RUN = re.compile(r"--scheduler| \| |^play")
AMOUNTS = re.compile(r"(?:^solve-range|^grade|^par|--range)(?: \d[\d,]*){2}|--(?:sample|days) \d+")


def examples(page):
    blocks = "".join(page.read_text(encoding="utf-8").split("```")[1::2])
    lines = re.findall(r"(?m)^(?:\$ |scripts/)?deals (.*?)(?: +[#>] .*)?$", blocks)
    return [line for line in lines if not NOT_RUN.search(line)]


def shrunk(line):
    def fewer(number):
        return str(min(int(number[0].replace(",", "")), FEW))

    line = AMOUNTS.sub(lambda amount: re.sub(r"\d[\d,]*", fewer, amount[0]), line)
    return shlex.split(line) + ["--max-states", "5000"] * ("--effort optimal" in line)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With the store and the files that the pages take for granted."""
    folder = tmp_path_factory.mktemp("manual")
    deals("solve-range", 1, FEW, "--jobs", 1, "--store", folder / "data/results")
    shuffles = (ROOT / "docs/own-deals.md").read_text(encoding="utf-8").split("```")[1]
    (folder / "shuffles.csv").write_text(shuffles.lstrip())
    (folder / "mine.txt").write_text(deals("show", 2, "--format", "columns").stdout)
    (folder / "moves.txt").write_text(deals("solve", 617, "--format", "standard").stdout)
    return folder


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "copy"))
    monkeypatch.delenv("DEALS_STORE", raising=False)
    monkeypatch.setattr(Chart, "render", lambda *_, **__: b"")
    for line in examples(page):
        ran = deals(*shrunk(line))
        assert ran.returncode == 0, (line, ran.stderr)
