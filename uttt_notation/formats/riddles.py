"""One bot's log from Riddles.io or TheAIGames: its own moves, and the field before each."""

import re
from collections.abc import Iterator

from ..game.squares import square_at
from ..grammar import parser
from ..notations.moves import NOTATIONS
from ..record import Fault, Move, Record, Tag
from .base import Format
from .movetext import refuse
from .source import Source

_STATEMENT = re.compile(r'(update game field|place_move|settings player_names)\b[^"\n]{0,400}')
_SPELLINGS = NOTATIONS["col-row"].spellings


class _Game:
    def __init__(self, line: int) -> None:
        self.record = Record(line=line, notation="col-row", notations=("col-row",))
        self.fields = 0

    def add(self, square: int, line: int) -> None:
        self.record.main.moves.append(Move(square, text=_SPELLINGS[square], line=line))

    def follow(self, marks: dict[int, int], line: int) -> None:
        """Add the moves that lead to a field: the opponent's, and the bot's own if the log lacks its output."""
        played = self.record.main.squares
        new = [square for square in marks if square not in played]
        first = marks.get(played[0], 0) if played else min(marks.values(), default=0)
        new.sort(key=lambda square: marks[square] != (first + len(played)) % 2)
        sides = [marks.get(square) for square in played + new]
        if len(new) > 2 or sides != [(first + ply) % 2 for ply in range(len(sides))]:
            refuse(self.record, Fault("syntax", "this field does not follow from the moves before it", line))
        elif first and not any(tag.name == "First" for tag in self.record.written_tags):
            self.record.written_tags.append(Tag("First", "O", line))
        for square in new:
            self.add(square, line)
        self.fields += 1


def read(source: Source) -> Iterator[Record]:
    from lark import UnexpectedInput

    game = _Game(1)
    for number, line in enumerate(source.lines(), 1):
        if not (statement := _STATEMENT.search(line)):
            continue
        try:
            tree = parser("riddles", "line").parse(statement[0].strip())
            values = [str(value).strip() for value in tree.children]
        except UnexpectedInput:
            refuse(game.record, Fault("syntax", f"{statement[1]} is not followed by what it needs", number))
            continue
        marks = _marks(values) if tree.data == "field" else None
        starts = tree.data == "players" or (marks is not None and len(marks) < min(2, len(game.record.main.moves)))
        if starts and game.fields:
            yield game.record
            game = _Game(number)
        if tree.data == "players":
            game.record.written_tags = [Tag(side, name, number) for side, name in zip("XO", values, strict=True)]
        elif marks is not None:
            game.follow(marks, number)
        elif tree.data == "move" and not set(values) & {".", "9"}:
            game.add(square_at(int(values[1]), int(values[0])), number)
        else:
            refuse(game.record, Fault("syntax", "a field has 81 values, and a move two numbers from 0 to 8", number))
    if game.fields or game.record.fault:
        yield game.record


def _marks(values: list[str]) -> dict[int, int] | None:
    """The side on each marked square."""
    players = ("0", "1") if "." in values else ("1", "2")
    if len(values) != 81 or set(values) - {*players, ".", "0"}:
        return None
    return {square_at(*divmod(place, 9)): players.index(mark) for place, mark in enumerate(values) if mark in players}


FORMAT = Format(
    "riddles",
    "a bot's log from Riddles.io or TheAIGames",
    "update game field 0,0,... / place_move 4 4",
    (".log",),
    lambda source: re.search(r"update game field [0-9.],", source.head_text) is not None,
    read,
)
