"""Check the answers against REFERENCE, a folder of others' results, and time them against fc-solve.

With no SECTION it runs them all, which takes over an hour on two cores.
"""

import shutil
import tempfile
from pathlib import Path

import click
from benchmarks import grades, lengths, scale, verdicts
from benchmarks.bench import PEER, Bench

SECTIONS = {
    "start": verdicts.start_up,
    "quick": verdicts.quick,
    "workers": verdicts.workers,
    "cells": verdicts.few_cells,
    "million": verdicts.million,
    "short": lengths.short,
    "optimal": lengths.optimal,
    "hundred": lengths.hundred,
    "grades": grades.grading,
    "analysis": grades.analysis,
    "scale": lambda _: scale.run(),
}


@click.command(help=__doc__)
@click.argument("reference", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option("--keep", type=click.Path(path_type=Path), help="Leave the stores in this folder.")
def main(reference: Path, sections: tuple[str, ...], keep: Path | None) -> None:
    if shutil.which(PEER) is None:
        raise click.ClickException(f"{PEER} is missing: install Debian's freecell-solver-bin")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(reference, keep or Path(folder))
        for name in sections or SECTIONS:
            SECTIONS[name](bench)
    if bench.wrong:
        raise click.ClickException(f"wrong answers: {'; '.join(bench.wrong)}")


main(prog_name="scripts/benchmark")
