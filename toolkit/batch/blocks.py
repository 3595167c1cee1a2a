"""Blocks: the fixed stretches of deals in which a store is filed, read and written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Self

from toolkit.errors import InputError
from toolkit.game.games import DEFAULT_CELLS, Game
from toolkit.wording import counted

BLOCK_SIZE = 10_000

_FOLDER = re.compile(rf"({'|'.join(Game)})-(\d)/(\d{{10}})-\d{{10}}", re.ASCII)


@dataclass(frozen=True, slots=True, order=True)
class Block:
    game: Game
    cells: int
    index: int

    @classmethod
    def holding(cls, game: Game, cells: int, deal: int) -> Self:
        return cls(game, cells, (deal - 1) // BLOCK_SIZE)

    @classmethod
    def from_folder(cls, folder: str) -> Self | None:
        match = _FOLDER.fullmatch(folder)
        if match is None:
            return None
        block = cls.holding(Game(match[1]), int(match[2]), int(match[3]))
        return block if block.folder == folder else None

    @property
    def deals(self) -> range:
        return range(self.index * BLOCK_SIZE + 1, (self.index + 1) * BLOCK_SIZE + 1)

    @property
    def folder(self) -> str:
        return f"{self.game}-{self.cells}/{self.deals[0]:010}-{self.deals[-1]:010}"

    def overlap(self, deals: range | None) -> range:
        """The block's deals that are among `deals`; None stands for every deal."""
        if deals is None:
            return self.deals
        return range(max(self.deals.start, deals.start), min(self.deals.stop, deals.stop))


def variant_name(game: Game, cells: int) -> str:
    if cells == DEFAULT_CELLS:
        return game.label
    return f"{game.label} ({counted(cells, 'cell')})"


def deal_name(game: Game, cells: int, deal: int) -> str:
    return f"{variant_name(game, cells)} deal {deal}"


def blocks_covering(deals: range, games: Iterable[Game], cells: Iterable[int]) -> Iterator[Block]:
    """Low deals first, so that an interrupted run has come equally far in every game."""
    variants = list(product(games, cells))
    for index in range((deals[0] - 1) // BLOCK_SIZE, (deals[-1] - 1) // BLOCK_SIZE + 1):
        for game, cell_count in variants:
            yield Block(game, cell_count, index)


def check_unbroken(deals: range | None) -> None:
    if deals is not None and deals.step != 1:
        raise InputError(f"{deals} skips deals: a range must have a step of 1")
