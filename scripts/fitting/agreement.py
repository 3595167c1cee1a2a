"""How well a grade agrees with lists made by people, and with itself."""

import random
from pathlib import Path

import numpy as np

LAST_LISTED = 32000


def read_deals(path: Path) -> list[int]:
    return [int(word) for word in path.read_text().split()]


def keller_deals(reference: Path, others: int, seed: int) -> tuple[list[int], list[int], list[int]]:
    """The winnable FreeCell deals on Keller's hard list, on his easy list, and some on neither."""
    lost = set(read_deals(reference / "freecell-unsolvable.txt"))
    hard, easy = (set(read_deals(reference / f"keller-{n}.txt")) - lost for n in ("hard", "easy"))
    unlisted = sorted(set(range(1, LAST_LISTED + 1)) - lost - hard - easy)
    return (
        sorted(hard),
        sorted(easy),
        random.Random(seed).sample(unlisted, min(others, len(unlisted))),
    )


def auc(higher: np.ndarray, lower: np.ndarray) -> float:
    """The chance that a value of the first kind is above one of the second; ties count half."""
    ordered = np.sort(lower)
    below = np.searchsorted(ordered, higher, "left") + np.searchsorted(ordered, higher, "right")
    return float(below.mean() / 2 / len(ordered))
