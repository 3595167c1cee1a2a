"""The task of checking stored rows with the plain rules. Workers import it: no polars here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from toolkit.game.games import Game
from toolkit.game.moves import IllegalMoveError
from toolkit.game.numbering import layout
from toolkit.game.solutions import count_player_moves, replay
from toolkit.results import Status


class Claim(NamedTuple):
    """What a row of `solutions` says about its deal."""

    deal: int
    status: str
    solution: str | None
    moves: int | None
    player_moves: int | None
    lower_bound: int | None
    optimal: bool


@dataclass(frozen=True, slots=True)
class Replay:
    game: Game
    cells: int

    def __call__(self, claims: Sequence[Claim]) -> list[tuple[Game, int, int, str]]:
        """The key and the fault of each claim that does not hold."""
        faults = ((claim.deal, self._fault(claim)) for claim in claims)
        return [(self.game, self.cells, deal, fault) for deal, fault in faults if fault]

    def _fault(self, claim: Claim) -> str | None:
        measures = (claim.solution, claim.moves, claim.player_moves, claim.lower_bound)
        if claim.status not in tuple(Status):
            return f"{claim.status!r} is no status"
        if claim.status != Status.SOLVED:
            is_bare = not claim.optimal and all(value is None for value in measures)
            return None if is_bare else f"it is {claim.status}, yet describes a solution"
        if claim.solution is None:
            return "it is solved, yet has no solution"
        start = layout(claim.deal, self.cells)
        try:
            if not replay(start, self.game, claim.solution).is_won:
                return "the solution does not win"
        except IllegalMoveError as error:
            return str(error)
        moves = len(claim.solution.split())
        if claim.moves != moves:
            return f"moves is {claim.moves}, but the solution has {moves}"
        if claim.lower_bound is None or claim.lower_bound > moves:
            return f"lower_bound is {claim.lower_bound}, but the solution has {moves} moves"
        if claim.optimal and claim.lower_bound < moves:
            return (
                f"it is marked optimal with {moves} moves, but lower_bound is {claim.lower_bound}"
            )
        player_moves = count_player_moves(start, self.game, claim.solution)
        if claim.player_moves != player_moves:
            return f"player_moves is {claim.player_moves}, but the solution has {player_moves}"
        return None
