"""The calls that find, tokenise and referee games. The types are those of src/referee.h and src/find.c."""

import ctypes
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from .library import INT, POINTER, SIZE, Array, address_of, bind_function, call_with_buffers
from .string_column import StringColumn

RECURSIVE_NOTATION = 30


class Syntax(IntEnum):
    """How a move text is written: in one of three grammars, or as in records/listed.py."""

    UPGN = 0
    UGN = 1
    TEXT = 2
    MOVE_LIST = 3
    UNREADABLE = 4


class GameLayout(IntEnum):
    """Where the games of a text end."""

    TAGGED = 0
    GAME_A_LINE = 1
    PARAGRAPHS = 2


class Status(IntEnum):
    """The last two say that the kernel could not read the game, and not yet that it is invalid."""

    LEGAL = 0
    GAME_OVER = 1
    BAD_OPENING = 2
    WRONG_BOARD = 3
    SQUARE_TAKEN = 4
    BOARD_CLOSED = 5
    BAD_PASS = 6
    RESULT_MISMATCH = 7
    TEXT_NEEDS_GRAMMAR = 8
    START_NEEDS_GRAMMAR = 9

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


class JsonStopReason(IntEnum):
    """Why no more JSON values were found."""

    AT_OTHER_TEXT = 0
    AT_OPEN_VALUE = 1
    AT_DEEP_VALUE = 2


def _struct(**fields: Any) -> "np.dtype[Any]":
    return np.dtype(list(fields.items()), align=True)


GAME_OPTIONS = _struct(rules="u2", syntax="u1", notation="u1", first="u1", claims="u1", default_result="u1")
_VERDICT = _struct(
    comments="i4", plies="u2", boards="3u2", status="u1", is_kept="?", is_cut_short="?", ending="u1", first="u1",
    result="u1", has_tree="?",
)  # fmt: skip
NOTATION_SCORE = _struct(
    fingerprint="u8", needs_grammar="i4", words="i4", unread="i4", sends="i4", repeats="i4", score="i4"
)
# A found game is a row of numbers: its text and its moves as spans, its line, how many tags it has, and its first.
MOVES, TAG_COUNT, _FOUND_WIDTH = 2, 5, 7


class Violation(NamedTuple):
    """The first thing wrong with a game. Offsets are bytes of its move text, and a square of -1 is none or `--`."""

    game: int
    status: int
    offset: int
    size: int
    square: int
    previous: int
    in_variation: int
    ply: int
    turns: int
    side: int
    target: int
    result: int
    plies: int
    finished: int
    claim: int
    claim_offset: int
    claim_size: int


@dataclass
class KernelGames:
    """Games for the kernel: their move texts, their start positions in ufen (or nothing), and a SETUP each."""

    moves: StringColumn
    starts: StringColumn
    options: Array

    def __len__(self) -> int:
        return len(self.options)

    def __getitem__(self, games: Array) -> "KernelGames":
        return KernelGames(self.moves[games], self.starts[games], self.options[games])

    def as_struct(self) -> Any:
        """It points into these columns, so they must outlive the call."""
        self.moves.spans = np.ascontiguousarray(self.moves.spans)
        self.starts.spans = np.ascontiguousarray(self.starts.spans)
        columns = self.moves.spans, self.starts.spans, self.options
        return (SIZE * 4)(len(self), *map(address_of, columns))


class RefereeOutput(NamedTuple):
    """A verdict a game; the squares and events of the games that are kept; and a Breach for each invalid one."""

    verdicts: Array
    squares: Array
    events: Array
    violations: list[Violation]


class FoundGames(NamedTuple):
    """Well-formed games, and the `size` and `lines` of the text that they take up. `escaped` values have a \\."""

    games: Array
    names: StringColumn
    values: StringColumn
    escaped: list[int]
    size: int
    lines: int


_define_notation = bind_function("define_notation", INT, ctypes.c_char_p, SIZE, INT, INT, INT)
_find_games = bind_function("find_games", POINTER, SIZE, INT, INT, INT, POINTER, POINTER)
_find_json = bind_function("find_json_values", POINTER, SIZE, INT, INT, SIZE, POINTER, returns=INT)
_find_rows = bind_function("find_csv_rows", POINTER, SIZE, INT, INT, INT, ctypes.c_char_p, SIZE, POINTER)
_referee = bind_function("referee_games", POINTER, INT, POINTER, POINTER)
_survey = bind_function("score_notations", POINTER, POINTER, POINTER)
_perft = bind_function("perft", ctypes.c_char_p, SIZE, INT, INT, returns=ctypes.c_uint64)


def define_notation(number: int, forms: list[list[str]], levels: int, joiner: str | None, numeric: bool) -> None:
    """`forms` has the words for each square, its spelling first."""
    lines = "".join(" ".join(words) + " \n" for words in forms).encode()
    _define_notation(number, lines, len(lines), levels, ord(joiner or "\0"), numeric)


def _rows(numbers: bytes, width: int) -> Array:
    return np.ndarray((len(numbers) // ctypes.sizeof(POINTER) // width, width), np.intp, numbers)


def find_games(text: bytes, start: int, is_last: bool, syntax: Syntax, arrangement: GameLayout) -> FoundGames:
    """The games from `start` on, up to the first that is not well formed or may go on past the text."""
    taken = (ctypes.c_int64 * 2)()
    arguments = address_of(text) + start, len(text) - start, is_last, syntax, arrangement, taken
    _, (games, names, values, escaped) = call_with_buffers(_find_games, *arguments, buffers=4)
    return FoundGames(
        _rows(games, _FOUND_WIDTH),
        StringColumn(_rows(names, 2), (text,)),
        StringColumn(_rows(values, 2), (text,)),
        memoryview(escaped).cast("i").tolist(),
        *taken,
    )


def find_json(
    text: bytes, start: int, is_last: bool, in_array: bool, most: int
) -> tuple[list[list[int]], JsonStopReason]:
    """The start, end, line and column of the arrays and objects from `start` on, all counted from there."""
    arguments = address_of(text) + start, len(text) - start, is_last, in_array, most
    stop, [found] = call_with_buffers(_find_json, *arguments, buffers=1)
    return np.frombuffer(found, np.int32).reshape(-1, 4).tolist(), JsonStopReason(stop)


def find_rows(
    text: bytes, start: int, delimiter: str, width: int, key: int, heading: str, most: int
) -> tuple[StringColumn, StringColumn]:
    """The usual lines of CSV from `start` on, and their `width` cells each. The column `key` has moves."""
    arguments = address_of(text) + start, len(text) - start, ord(delimiter), width, key, heading.encode(), most
    _, found = call_with_buffers(_find_rows, *arguments, buffers=2)
    rows, cells = (StringColumn(_rows(spans, 2), (text,)) for spans in found)
    return rows, cells


def referee(entries: KernelGames, on_illegal: int = 0) -> RefereeOutput:
    """Tokenise and referee. `on_illegal` is 1 to keep a game up to its illegal move, and 2 to score that as a loss."""
    verdicts = np.empty(len(entries), _VERDICT)
    arguments = entries.as_struct(), on_illegal, address_of(verdicts)
    _, (squares, events, breaches) = call_with_buffers(_referee, *arguments, buffers=3)
    rows = np.frombuffer(breaches, np.int32).reshape(-1, len(Violation._fields)).tolist()
    return RefereeOutput(
        verdicts, np.frombuffer(squares, np.uint16), np.frombuffer(events, np.uint8), list(map(Violation._make, rows))
    )


def score_notations(entries: KernelGames) -> Array:
    """A SURVEY a game: how well its first moves read in its notation, carrying on after errors."""
    surveys = np.empty(len(entries), NOTATION_SCORE)
    call_with_buffers(_survey, entries.as_struct(), address_of(surveys), buffers=1)
    return surveys


def perft(ufen: str, rules: int, depth: int) -> int:
    """How many sequences of that many marks the referee allows, from a position or (with "") the empty board."""
    return int(_perft(ufen.encode(), len(ufen), rules, depth))
