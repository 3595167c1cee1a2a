"""Whether cost stays flat as a range grows tenfold, and how the widest range starts and stops."""

import signal
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.bench import show
from benchmarks.measure import DEALS, Cost, measure

from toolkit.cli import INTERRUPTED
from toolkit.game.numbering import MAX_DEAL

GROWTH = 10


def run(deals: int = 320_000) -> None:
    """Print the figures for FreeCell at `quick`, on 1 to `deals` and on ten times as many."""
    with tempfile.TemporaryDirectory() as name:
        folder, many = Path(name), deals * GROWTH
        store = folder / "large"
        measure(*_solving(1, folder / "compiling"))
        small = measure(*_solving(deals, folder / "small"))
        large = measure(*_solving(many, store))
        print(f"Scale: FreeCell at quick, from {deals:,} to {many:,} deals")
        _compare(
            "CPU a deal", small.cpu_seconds / deals * 1e6, large.cpu_seconds / many * 1e6, "us"
        )
        _compare(
            "wall time a deal",
            small.wall_seconds / deals * 1e6,
            large.wall_seconds / many * 1e6,
            "us",
        )
        _compare("parent's peak memory", small.parent_mb, large.parent_mb, "MB")
        _compare("worker's peak memory", small.worker_mb, large.worker_mb, "MB")
        size = sum(file.stat().st_size for file in store.rglob("*.parquet"))
        show("disk", f"{size / many:.0f} bytes a deal")
        _show_cost("resuming when finished", measure(*_solving(many, store)))
        for command in "status", "stats":
            _show_cost(command, measure(*DEALS, command, "--store", store))
        for suffix in ".parquet", ".csv":
            export = "export", folder / f"export{suffix}", "--store", store
            _show_cost(f"export to {suffix}", measure(*DEALS, *export))
        _show_widest_range(folder / "widest")


def _solving(end: int, store: Path) -> list[str]:
    settings = "--game", "freecell", "--effort", "quick", "--store", str(store)
    return [*DEALS, "solve-range", "1", str(end), *settings]


def _show_widest_range(store: Path) -> None:
    started = time.perf_counter()
    with subprocess.Popen(_solving(MAX_DEAL, store), stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(store.rglob("*.parquet")):
            time.sleep(0.02)
        interrupted = time.perf_counter()
        process.send_signal(signal.SIGINT)
    if process.returncode != INTERRUPTED:
        raise RuntimeError(f"the widest range ended with code {process.returncode}")
    show(f"1 to {MAX_DEAL}", f"first rows stored after {interrupted - started:.1f} s")
    show("Ctrl-C", f"stopped after {time.perf_counter() - interrupted:.2f} s")


def _compare(label: str, small: float, large: float, unit: str) -> None:
    show(label, f"{small:.0f} to {large:.0f} {unit} ({large / small - 1:+.0%})")


def _show_cost(label: str, cost: Cost) -> None:
    show(label, f"{cost.wall_seconds:.1f} s, {cost.parent_mb:.0f} MB")
