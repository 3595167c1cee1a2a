"""A game in progress, with auto-home and undo."""

from toolkit.errors import DealsError
from toolkit.formats.readings import follow
from toolkit.game.games import Game
from toolkit.game.moves import HOME, Move, Place
from toolkit.game.position import Position
from toolkit.game.rules import GameState
from toolkit.game.solutions import write_moves
from toolkit.game.turns import Turn, take_turn


class Play:
    """The turns of one game, which starts after the moves `after`."""

    def __init__(self, start: Position, game: Game, after: str = "") -> None:
        self.start = start
        self.game = game
        self._unwritten: list[Place] = []
        self._writes_home = False
        self.restart(after)

    @property
    def position(self) -> Position:
        return self.turns[-1].position

    @property
    def state(self) -> GameState:
        return GameState(self.position, self.game)

    def move(self, move: Move) -> Turn | None:
        """Make a move. None means that auto-home has just made it, and the player wrote it out."""
        if move.target == HOME and move.source in self._unwritten:
            self._writes_home = self._writes_home or not self.state.allows(move)
            if self._writes_home:
                self._unwritten.remove(move.source)
                return None
        return self._take_turn(move)

    def tap(self, source: Place) -> Turn:
        return self._take_turn(self.state.tap(source))

    def undo(self) -> None:
        """Take back the last move, and what auto-home did after it."""
        if len(self.turns) == 1:
            raise DealsError("there is no move to undo")
        self.turns.pop()
        self._unwritten = []

    def restart(self, after: str = "") -> None:
        self.turns = follow(self.start, self.game, after)
        self._unwritten = [step.move.source for step in self.turns[-1].steps if step.automatic]
        self._writes_home = False

    def moves(self) -> str:
        """The moves so far, written so that `after` leads to the same position."""
        entered = write_moves(turn.steps[0] for turn in self.turns[1:])
        try:
            if follow(self.start, self.game, entered)[-1].position == self.position:
                return entered
        except DealsError:
            pass
        # They would be read another way, so auto-home's moves are written too.
        return write_moves(step for turn in self.turns for step in turn.steps)

    def _take_turn(self, move: Move) -> Turn:
        turn = take_turn(self.position, self.game, move, self.turns[-1].number + 1)
        if self._unwritten and (move.target != HOME or move.source in self._unwritten):
            self._writes_home = False
            self._unwritten = []
        self._unwritten += [step.move.source for step in turn.steps[1:]]
        self.turns.append(turn)
        return turn
