"""Boards in sequence are a game, whatever holds them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ...game.rules import STANDARD
from ...game.state import SIDES
from ...records.raw_games import RawGame, RawTag
from ..source import Source
from ..trial import Fit, fits_of
from .played import Played
from .signs import BY_BOARDS, BY_ROWS, Key, Marks, sides_in

_SAMPLE = 200


class Board(NamedTuple):
    """81 signs as they were written."""

    signs: Sequence[str]
    line: int | None = None
    tags: Sequence[RawTag] = ()


class _Game:
    """A label that varies from board to board is no tag of the game, but the last result is."""

    def __init__(self, played: Played) -> None:
        self.played = played
        self._tags: dict[str, RawTag] = {}
        self._varying: set[str] = set()

    def takes(self, marks: Marks, board: Board) -> bool:
        if any(tag.name in SIDES and self._differs(tag) for tag in board.tags):
            return False
        return self.played.takes(marks, board.line) or self.played.takes_exchanged(marks, board.line)

    def _differs(self, tag: RawTag) -> bool:
        return self._tags.get(tag.name, tag).value != tag.value

    def label(self, tags: Sequence[RawTag]) -> None:
        self._varying.update(tag.name for tag in tags if self._differs(tag) and tag.name != "Result")
        self._tags.update((tag.name, tag) for tag in tags)

    def written(self, source: Source) -> RawGame:
        tags = [tag for name, tag in self._tags.items() if name not in self._varying]
        return self.played.written(source.options.rules or STANDARD, tags=tags)


def key_of(sample: Sequence[Board], source: Source) -> tuple[Key, Fit]:
    """The send rule tells whether the signs run by rows or by boards."""
    sides = sides_in([board.signs for board in sample])
    keys = [Key(*sides, squares) for squares in (BY_ROWS, BY_BOARDS)]
    readings = [[game.played.moves() for game in _gathered(sample, key)] for key in keys]
    return max(zip(keys, fits_of(readings, source.options.rules), strict=True), key=lambda pair: pair[1].weight)


def games_of_boards(boards: Iterable[Board], source: Source) -> Iterator[RawGame]:
    boards = iter(boards)
    sample = list(islice(boards, _SAMPLE))
    key, _ = key_of(sample, source)
    return (game.written(source) for game in _gathered(chain(sample, boards), key))


def _gathered(boards: Iterable[Board], key: Key) -> Iterator[_Game]:
    """A board that does not follow the last starts a game."""
    game: _Game | None = None
    for board in boards:
        if not key.reads(board.signs):
            game = game or _Game(Played((0, 0), board.line))
            game.played.refuse("this is not a board of 81 squares like the others", board.line)
            continue
        marks = key.marks(board.signs)
        if game is None or not game.takes(marks, board):
            yield from [game] if game else []
            game = _Game(Played(marks, board.line))
        game.label(board.tags)
    if game:
        yield game
