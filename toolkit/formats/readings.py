"""Following moves that someone else wrote down.

Standard notation leaves two things open: whether safe cards' moves home are written or left to
auto-home, and how many cards an unmarked move takes into an empty column. So every reading is
followed at once, and each ends at its first illegal move. A reading holds only legal moves, so
a win in any of them is a real win.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from toolkit.errors import DealsError
from toolkit.formats.move_text import parse_moves
from toolkit.game.cards import card_names
from toolkit.game.games import Game
from toolkit.game.moves import COLUMN_INDEX, HOME, IllegalMoveError, Move, Place
from toolkit.game.position import Position
from toolkit.game.rules import GameState, Step
from toolkit.game.solutions import illegal_step
from toolkit.game.turns import Turn, take_turn
from toolkit.wording import counted

# Wrong readings end within a few moves. These only bound the work on a contrived list.
_MAX_READINGS = 32
_MAX_MOVES_FOLLOWED = 20_000
# Someone who relies on auto-home does not write so many of its moves by chance.
_PROOF_OF_HABIT = 4


class UnfinishedError(DealsError):
    """The moves are legal, but they do not win."""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class _Reading:
    turn: Turn
    earlier: "_Reading | None"
    auto_home: bool
    unwritten: tuple[Place, ...] = ()  # whence auto-home took cards that may yet be written
    writes_home: bool | None = None  # whether the last such cards were written
    doubts: int = 0  # changes of that habit, and unmarked runs into empty columns

    def turns(self) -> list[Turn]:
        turns = []
        reading: _Reading | None = self
        while reading:
            turns.append(reading.turn)
            reading = reading.earlier
        return turns[::-1]

    def writes_every_move(self) -> bool:
        safe_cards = sum(step.automatic for turn in self.turns() for step in turn.steps)
        return not self.auto_home and safe_cards >= _PROOF_OF_HABIT

    def with_habit(self, writes_home: bool) -> "_Reading":
        changed = self.writes_home not in (None, writes_home)
        return replace(self, writes_home=writes_home, doubts=self.doubts + changed)


def follow(start: Position, game: Game, moves: str) -> list[Turn]:
    """The turns of a game so far, in the plainest reading of its moves.

    Raises InputError for text that is no list of moves, and IllegalMoveError naming the step.
    """
    reading = _readings(start, game, parse_moves(moves), auto_home=True)[0]
    *turns, last = reading.turns()
    if not reading.auto_home:
        closing = take_turn(last.position, game, None, last.number)
        last = Turn(last.number, last.steps + closing.steps, closing.position)
    return [*turns, last]


def verify_solution(start: Position, game: Game, solution: str, *, auto_home: bool = True) -> int:
    """Check that moves in standard notation win, and return how many there are.

    Raises IllegalMoveError, which names the first illegal step, or UnfinishedError, which names
    the cards left. With `auto_home` false, every move home must be written.
    """
    moves = parse_moves(solution)
    readings = _readings(start, game, moves, auto_home)
    # A list that writes every move, and was cut short, must not win in some other reading.
    literal = [reading for reading in readings if reading.writes_every_move()]
    ends = [GameState(reading.turn.position, game) for reading in literal[:1] or readings]
    if auto_home:
        for state in ends:
            state.auto_home()
    if all(state.cards_left for state in ends):
        cards = [*ends[0].cells, *(card for column in ends[0].columns for card in column)]
        left = sorted(card for card in cards if card is not None)
        raise UnfinishedError(
            f"the game is not won after {counted(len(moves), 'move')}, with "
            f"{counted(len(left), 'card')} left: {card_names(left)}"
        )
    return len(moves)


def _readings(
    start: Position, game: Game, moves: Sequence[Move], auto_home: bool
) -> list[_Reading]:
    """The readings in which every move is legal, the plainest first."""
    readings = [_Reading(Turn(0, (), start), None, auto_home=False)]
    if auto_home:
        opening = take_turn(start, game, None, 0)
        readings.insert(0, _Reading(opening, None, True, _sources(opening.steps)))
    most = max(min(_MAX_READINGS, _MAX_MOVES_FOLLOWED // (len(moves) + 1)), 1)
    for number, move in enumerate(moves, 1):
        following: list[_Reading] = []
        refusals = []
        for reading in readings:
            try:
                following.extend(_continuations(reading, game, move, number))
            except IllegalMoveError as refusal:
                refusals.append(refusal)
        if not following:
            raise illegal_step(number, move, refusals[0])
        readings = _plainest(following, most)
    return readings


def _continuations(reading: _Reading, game: Game, move: Move, number: int) -> Iterator[_Reading]:
    position = reading.turn.position
    if move.target == HOME and move.source in reading.unwritten and move.size in (None, 1):
        unwritten = list(reading.unwritten)
        unwritten.remove(move.source)
        yield replace(reading.with_habit(True), unwritten=tuple(unwritten))
    # Moves home come in any order, but any other move shows that the rest were left out.
    waiting = tuple(
        place for place in reading.unwritten if move.target == HOME and place != move.source
    )
    earlier = reading.with_habit(False) if waiting != reading.unwritten else reading
    for meant in _meanings(GameState(position, game), move):
        if reading.auto_home:
            turn = take_turn(position, game, meant, number)
        else:
            state = GameState(position, game)
            turn = Turn(number, (state.play(meant),), state.position)
        yield replace(
            earlier,
            turn=turn,
            earlier=earlier,
            unwritten=waiting + _sources(turn.steps[1:]),
            doubts=earlier.doubts + (meant is not move),
        )


def _meanings(state: GameState, move: Move) -> Iterator[Move]:
    """The move itself, then each run that it could take into an empty column."""
    yield move
    if move.size is None and move.source in COLUMN_INDEX and state.is_empty_column(move.target):
        longest = min(len(state.run(move.source)), state.run_limit(move.target))
        yield from (replace(move, size=size) for size in range(longest, 1, -1))


def _sources(steps: Sequence[Step]) -> tuple[Place, ...]:
    return tuple(step.move.source for step in steps)


def _plainest(readings: list[_Reading], most: int) -> list[_Reading]:
    """Up to `most` distinct readings with auto-home, then as many without."""
    kept: dict[bool, dict[object, _Reading]] = {True: {}, False: {}}
    for reading in sorted(readings, key=lambda reading: reading.doubts):
        if len(kind := kept[reading.auto_home]) < most:
            kind.setdefault((reading.turn.position, reading.unwritten), reading)
    return [*kept[True].values(), *kept[False].values()]
