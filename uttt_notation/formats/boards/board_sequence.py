"""Splits a sequence of boards into games. The boards may come from text, a table, JSON or a NumPy array."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ...game.rules import STANDARD
from ...game.state import SIDES
from ...records.raw_games import RawGame, RawTag
from ..rule_fit import RuleFit, measure_fits
from ..source import Source
from .board_game import GameFromBoards
from .signs import BY_BOARDS, BY_ROWS, NO_MARKS, BoardEncoding, Marks, detect_side_signs

_SAMPLE_BOARDS = 200


class RawBoard(NamedTuple):
    """The signs of one board in the order of the file, with any labels that were next to it."""

    signs: Sequence[str]
    line: int | None = None
    tags: Sequence[RawTag] = ()


class _LabelledGame:
    """A game with the labels of its boards.

    A label that changes from board to board is not a tag of the game. The exception is the result, whose last
    value counts.
    """

    def __init__(self, game: GameFromBoards) -> None:
        self.game = game
        self._tags: dict[str, RawTag] = {}
        self._changing_names: set[str] = set()

    def try_add_board(self, marks: Marks, board: RawBoard) -> bool:
        has_other_players = any(tag.name in SIDES and self._has_changed(tag) for tag in board.tags)
        if has_other_players:
            return False
        return self.game.try_add_board(marks, board.line) or self.game.try_add_swapped_board(marks, board.line)

    def add_labels(self, tags: Sequence[RawTag]) -> None:
        self._changing_names.update(tag.name for tag in tags if self._has_changed(tag) and tag.name != "Result")
        self._tags.update((tag.name, tag) for tag in tags)

    def to_raw_game(self, source: Source) -> RawGame:
        tags = [tag for name, tag in self._tags.items() if name not in self._changing_names]
        return self.game.to_raw_game(source.settings.rules or STANDARD, tags=tags)

    def _has_changed(self, tag: RawTag) -> bool:
        return self._tags.get(tag.name, tag).value != tag.value


def detect_encoding(sample: Sequence[RawBoard], source: Source) -> tuple[BoardEncoding, RuleFit]:
    """Return the encoding of these boards, and its fit. The send rule shows in which order the squares are listed."""
    side_signs = detect_side_signs([board.signs for board in sample])
    encodings = [BoardEncoding(*side_signs, squares) for squares in (BY_ROWS, BY_BOARDS)]
    readings = [[labelled.game.moves() for labelled in _split_games(sample, encoding)] for encoding in encodings]
    fits = measure_fits(readings, source.settings.rules)
    return max(zip(encodings, fits, strict=True), key=lambda candidate: candidate[1].score)


def boards_to_games(boards: Iterable[RawBoard], source: Source) -> Iterator[RawGame]:
    """Return the games. A board that does not follow from the previous one starts a new game."""
    boards = iter(boards)
    sample = list(islice(boards, _SAMPLE_BOARDS))
    encoding, _ = detect_encoding(sample, source)
    return (game.to_raw_game(source) for game in _split_games(chain(sample, boards), encoding))


def _split_games(boards: Iterable[RawBoard], encoding: BoardEncoding) -> Iterator[_LabelledGame]:
    current: _LabelledGame | None = None
    for board in boards:
        if not encoding.can_decode(board.signs):
            current = current or _LabelledGame(GameFromBoards(NO_MARKS, board.line))
            current.game.mark_invalid("this is not a board of 81 squares like the others", board.line)
            continue
        marks = encoding.decode(board.signs)
        if current is None or not current.try_add_board(marks, board):
            if current:
                yield current
            current = _LabelledGame(GameFromBoards(marks, board.line))
        current.add_labels(board.tags)
    if current:
        yield current
