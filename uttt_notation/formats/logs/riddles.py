"""One bot's log from Riddles.io or TheAIGames: its own moves, and the field before each."""

import re

from ...game.squares import square_at
from ...notations.grammar import parser
from ...notations.moves import NOTATIONS
from ...records.listed import listed
from ...records.written import Fault, Place, Tag, Written, at_places
from ..base import Format, Games
from ..source import Source

_STATEMENT = re.compile(r'(update game field|place_move|settings player_names)\b[^"\n]{0,400}')
_SPELLINGS = NOTATIONS["col-row"].spellings


class _Game:
    def __init__(self, line: int) -> None:
        self.line = line
        self.squares: list[int] = []
        self.places: list[Place] = []
        self.tags: dict[str, str] = {}
        self.fault: Fault | None = None
        self.fields = 0

    def refuse(self, cause: str, line: int) -> None:
        self.fault = self.fault or Fault("syntax", cause, line)

    def add(self, square: int, line: int) -> None:
        self.squares.append(square)
        self.places.append(Place(line))

    def follow(self, marks: dict[int, int], line: int) -> None:
        """Add the moves that lead to a field: the opponent's, and the bot's own if the log lacks its output."""
        played = self.squares
        new = [square for square in marks if square not in played]
        first = marks.get(played[0], 0) if played else min(marks.values(), default=0)
        new.sort(key=lambda square: marks[square] != (first + len(played)) % 2)
        sides = [marks.get(square) for square in played + new]
        if len(new) > 2 or sides != [(first + ply) % 2 for ply in range(len(sides))]:
            self.refuse("this field does not follow from the moves before it", line)
        elif first:
            self.tags["First"] = "O"
        for square in new:
            self.add(square, line)
        self.fields += 1

    def written(self) -> Written:
        moves = listed([_SPELLINGS[square] for square in self.squares])
        game = Written(moves=moves, line=self.line, places=at_places(self.places), notations=("col-row",))
        game.fault = self.fault
        return game.add_tags(*(Tag(name, value) for name, value in self.tags.items()))


def read(source: Source) -> Games:
    from lark import UnexpectedInput

    game = _Game(1)
    for number, line in enumerate(source.text.lines(), 1):
        if not (statement := _STATEMENT.search(line)):
            continue
        try:
            tree = parser("riddles", "line").parse(statement[0].strip())
        except UnexpectedInput:
            game.refuse(f"{statement[1]} is not followed by what it needs", number)
            continue
        values = [str(value).strip() for value in tree.children]
        marks = _marks(values) if tree.data == "field" else None
        is_new_field = marks is not None and len(marks) < min(2, len(game.squares))
        if game.fields and (tree.data == "players" or is_new_field):
            yield game.written()
            game = _Game(number)
        if tree.data == "players":
            game.tags = dict(zip("XO", values, strict=True))
        elif marks is not None:
            game.follow(marks, number)
        elif tree.data == "move" and not set(values) & {".", "9"}:
            game.add(square_at(int(values[1]), int(values[0])), number)
        else:
            game.refuse("a field has 81 values, and a move two numbers from 0 to 8", number)
    if game.fields or game.fault:
        yield game.written()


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
    lambda source: re.search(r"update game field [0-9.],", source.uncommented_head) is not None,
    read,
)
