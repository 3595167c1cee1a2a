"""The product as a whole: its wheel, its public names, its manual and its shell completion."""

import doctest
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import click
import pytest

import toolkit
from tests.batch.command import assert_refused, deals
from tests.web.serving import serving
from toolkit.cli import cli
from toolkit.engine.jit.cache import cache_folder
from toolkit.web.server.tasks import load_searches

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run(*words, **options):
    ran = subprocess.run([sys.executable, *words], capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stderr
    return ran


@pytest.mark.slow
def test_the_wheel_runs_the_main_job_and_the_report_without_writing_to_its_folder(tmp_path):
    run("-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    site, home = tmp_path / "site", tmp_path / "home"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    installed = sorted(site.rglob("*"))
    assert site / "toolkit" / "py.typed" in installed
    # All but one of the entries are compiled already, which spares a minute.
    load_searches()
    left_out = shutil.ignore_patterns("starting_bound*", "draft", "lock")
    shutil.copytree(cache_folder(), home / "cache" / cache_folder().name, ignore=left_out)
    settings = {"PYTHONPATH": site, "PYTHONDONTWRITEBYTECODE": "1", "DEALS_CACHE": home / "cache"}
    options = {"cwd": home, "env": os.environ | {name: str(to) for name, to in settings.items()}}

    assert str(site) in run("-c", "import toolkit; print(toolkit.__file__)", **options).stdout
    solved = run("-m", "toolkit", "solve-range", "1", "20", "--jobs", "2", **options)
    assert solved.stderr.count("Compiling") == 1
    [smallest] = (home / "cache").glob("*/*_shuffle*.code")
    smallest.write_bytes(smallest.read_bytes()[:-500])
    seahaven = run("-m", "toolkit", "solve", "1", "--game", "seahaven", **options)
    assert ("is damaged" in seahaven.stderr, "is solved" in seahaven.stdout) == (True, True)
    assert "Compiling the solver" not in run("-m", "toolkit", "report", **options).stderr
    assert "FreeCell" in (home / "reports" / "report.html").read_text(encoding="utf-8")
    page = run("-m", "toolkit", "solve", "11982", "--format", "html", **options).stdout
    assert "ten of hearts" in page
    assets = {path.name for path in (ROOT / "toolkit" / "web" / "static").iterdir()}
    assert assets <= {path.name for path in installed}
    with serving(**options) as server:
        assert "Teach me" in server.ask("/").text
        assert server.ask("/static/game.js").status == 200
        assert server.api("hint", deal=1)["move"] == "6a"
    assert sorted(site.rglob("*")) == installed


@pytest.mark.parametrize("name", sorted(cli.commands))
def test_the_manual_has_each_command_with_all_its_options(name):
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    (row,) = [line for line in page.splitlines() if re.match(rf"\| `{name}[ `]", line)]
    shared = page[page.index("## Shared options") :]
    for option in cli.commands[name].params:
        if isinstance(option, click.Option):
            assert re.search(rf"`{option.opts[0]}[ `]", row + shared), option.opts[0]
    assert "Example" in cli.commands[name].help


def test_the_manual_has_each_public_name():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    for name in toolkit.__all__:
        assert hasattr(toolkit, name)
        assert re.search(rf"`{name}\b", page), name


@pytest.mark.slow
def test_the_examples_of_the_api_page_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "api", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried) == (0, len(examples.examples))
    assert tried


def test_the_position_that_the_solvers_page_works_through():
    page = (ROOT / "docs" / "solver.md").read_text(encoding="utf-8")
    position = toolkit.parse_board(page.partition("## Terms")[2].split("```")[1])
    quick, short = (toolkit.solve(position, effort=effort) for effort in ("quick", "short"))
    assert (quick.lower_bound, short.lower_bound, short.moves) == (13, 14, 14)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("deals solve-", "solve-range"),
        ("deals solve 1 --effort o", "optimal"),
        ("deals stats --game sea", "seahaven"),
    ],
)
def test_shell_completion(typed, offered):
    words = {"COMP_WORDS": typed, "COMP_CWORD": str(len(typed.split()) - 1)}
    ran = run("-m", "toolkit", env=os.environ | words | {"_DEALS_COMPLETE": "bash_complete"})
    assert ran.stdout == f"plain,{offered}\n"


def test_the_api_takes_a_games_name_for_the_game():
    solution = toolkit.solve(2, "bakers").solution
    assert toolkit.verify_solution(toolkit.layout(2), "bakers", solution) == len(solution.split())
    with pytest.raises(toolkit.DealsError):
        toolkit.verify_solution(toolkit.layout(2), "bakers", toolkit.solve(2).solution)


def test_closed_standard_input_reads_as_empty(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert_refused(deals("show", "--board", "-"), 2, "Error")


def test_stats_does_not_write_text_under_a_spreadsheets_name(tmp_path):
    ran = deals("stats", "--format", "csv", "--out", tmp_path / "s.xlsx", "--store", tmp_path / "s")
    assert_refused(ran, 2, "--format")
