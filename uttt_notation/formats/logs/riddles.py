"""Riddles.io and TheAIGames: one bot's log, and the match wrapper's result. Both hold boards in sequence."""

import re
from typing import Any

import orjson

from ...game.rules import STANDARD
from ...game.squares import square_at
from ...game.state import DRAW, O_WINS, RESULTS, SIDES, X_WINS
from ...notations.parsers import load_parser
from ...records.raw_games import GameError, RawGame, RawTag
from ..base import Format, RawGames
from ..boards.played import Played
from ..boards.signs import BY_ROWS, Key, Marks
from ..source import Source

_STATEMENT = re.compile(r'(update game (?:field|macroboard)|place_move|settings player_names)\b[^"\n]{0,400}')
_LACKS_LOSSES = "a bot's own log lacks its opponent's last move, so the games that it lost have no result here"
_DOES_NOT_FOLLOW = "this field does not follow from the moves before it"


class _Log:
    """The game that is being gathered."""

    def __init__(self, line: int, names: list[RawTag]) -> None:
        self.played, self.names, self.fields = Played((0, 0), line), names, 0

    def follow(self, marks: Marks, line: int) -> None:
        """A log may lack the bot's own output, or start in the middle of a game."""
        if not self.played.takes(marks, line):
            if self.fields:
                self.played.refuse(_DOES_NOT_FOLLOW, line)
            else:
                self.played = Played(marks, line)
        self.fields += 1

    def aim(self, boards: list[str]) -> None:
        if self.fields == 1 and boards.count("-1") == 1:
            self.played.target = 1 + boards.index("-1")

    def written(self, source: Source) -> RawGame:
        return self.played.written(source.options.rules or STANDARD, "col-row", self.names)


def read(source: Source) -> RawGames:
    from lark import UnexpectedInput

    source.notes.add("own log", _LACKS_LOSSES)
    game = _Log(1, [])
    for number, line in enumerate(source.text.lines(), 1):
        if not (statement := _STATEMENT.search(line)):
            continue
        try:
            tree = load_parser("riddles", "line").parse(statement[0].strip())
        except UnexpectedInput:
            game.played.refuse(f"{statement[1]} is not followed by what it needs", number)
            continue
        values = [str(value).strip() for value in tree.children]
        marks = _marks(values) if tree.data == "field" else None
        is_new_field = marks is not None and sum(marks).bit_count() < min(2, sum(game.played.marks).bit_count())
        if game.fields and (tree.data == "players" or is_new_field):
            yield game.written(source)
            game = _Log(number, [])
        if tree.data == "players":
            game.names = [RawTag(side, name) for side, name in zip(SIDES, values, strict=True)]
        elif tree.data == "boards":
            game.aim(values)
        elif marks is not None:
            game.follow(marks, number)
        elif tree.data == "move" and not set(values) & {".", "9"}:
            game.played.add(square_at(int(values[1]), int(values[0])), game.played.turn, number)
        else:
            game.played.refuse("a field has 81 values, and a move two numbers from 0 to 8", number)
    if game.fields or game.played.fault:
        yield game.written(source)


def _marks(values: list[str]) -> Marks | None:
    players = ("0", "1") if "." in values else ("1", "2")
    if len(values) != 81 or set(values) - {*players, ".", "0"}:
        return None
    return Key(*players, BY_ROWS).marks(values)


def is_wrappers_result(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and isinstance(game := value.get("game"), str)
        and game[:1] == "{"
        and '"states"' in game
    )


def wrappers_game(result: dict[str, Any], line: int | None) -> RawGame:
    """A cell's low two bits are its player. The other bits are for the site's viewer."""
    played = Played((0, 0), line)
    try:
        game = orjson.loads(result["game"])
        for state in game["states"]:
            owners = [str(int(cell) & 3) for cell in state["field"].split(",")]
            if not played.takes(Key("1", "2", BY_ROWS).marks(owners), line):
                return RawGame(line=line, error=GameError("syntax", _DOES_NOT_FOLLOW))
        names = game.get("settings", {}).get("players", {}).get("names", [])
        tags = [RawTag(side, str(name)) for side, name in zip(SIDES, names, strict=False)]
        if "winner" in game:
            tags.append(RawTag("Result", RESULTS[{"0": X_WINS, "1": O_WINS}.get(str(game["winner"]), DRAW)]))
    except (KeyError, TypeError, AttributeError, ValueError):
        return RawGame(
            line=line, error=GameError("syntax", "a match's result needs states, each with a field of 81 numbers")
        )
    return played.written(STANDARD, "col-row", tags)


FORMAT = Format(
    "riddles",
    "a bot's log from Riddles.io or TheAIGames",
    "update game field 0,0,... / place_move 4 4",
    (".log",),
    lambda source: re.search(r"update game field [0-9.],", source.uncommented_head) is not None,
    read,
)
