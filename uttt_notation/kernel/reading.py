"""Wraps the kernel's functions for reading games: finding them in a block of text, and checking their moves.

The three `find_` functions are fast paths. Each stops at the first thing that is unusual, and leaves that to a reader
in Python. The types here mirror those of src/referee.h, src/referee.c, src/notation_score.h and src/find_games.c.
"""

import ctypes
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from .library import INT, POINTER, SIZE, Array, address_of, bind_function, call_for_text, call_with_buffers
from .string_column import StringColumn

# The kernel knows each notation by a number. This one is used for every recursive game.
RECURSIVE_NOTATION = 30
NO_NOTATION = -1


class Syntax(IntEnum):
    """How a game's move text is written."""

    UPGN = 0
    UGN = 1  # another project's PGN-like format; see formats/pgn/ugn.py
    PLAIN_TEXT = 2  # plain text, as a person would type it
    MOVE_LIST = 3  # moves that are already separate, each ending with NUL; see records/move_list.py
    UNREADABLE = 4  # the kernel must not try to read it


class GameLayout(IntEnum):
    """How the games of a text are separated."""

    TAGGED = 0  # by their tags and results, as in PGN
    GAME_PER_LINE = 1
    PARAGRAPHS = 2  # by blank lines
    TAGGED_WITH_TITLES = 3  # as in PGN, but a line such as "Game 12" between two games is passed over


class Status(IntEnum):
    """The referee's verdict on a game: that it is legal, or the first thing that is wrong with it."""

    LEGAL = 0
    GAME_OVER = 1
    BAD_OPENING = 2
    WRONG_BOARD = 3
    SQUARE_TAKEN = 4
    BOARD_CLOSED = 5
    BAD_PASS = 6
    RESULT_MISMATCH = 7
    # The kernel could not read the move text or the start position. The game may still be valid: the slower grammar in
    # Python decides.
    TEXT_NEEDS_GRAMMAR = 8
    START_NEEDS_GRAMMAR = 9

    @property
    def code(self) -> str:
        """The error code that users see, such as "wrong-board"."""
        return self.name.lower().replace("_", "-")


class JsonStopReason(IntEnum):
    """Why the search for JSON values stopped."""

    AT_OTHER_TEXT = 0  # no well-formed array or object comes next, or enough have been found
    AT_OPEN_VALUE = 1  # the text ends in the middle of a value
    AT_DEEP_VALUE = 2  # the next value is nested too deeply


def _c_struct(**fields: Any) -> "np.dtype[Any]":
    """Return a NumPy structured type that is laid out like a C struct with these fields."""
    return np.dtype(list(fields.items()), align=True)


# How to read one game. It has the same layout as the C struct GameOptions, where `first` is called `starter`.
GAME_OPTIONS = _c_struct(
    rules="u2",  # the bits of the rule set
    syntax="u1",  # a Syntax
    notation="u1",  # the notation's number
    first="u1",  # the side that moves first, unless a start position says so
    stated_results="u1",  # the bit 1 << result for each result that the record states outside its move text
    default_result="u1",  # the result of a record that states none
)

# What the referee found out about one game. It has the same layout as the C struct Verdict. Only `status` and `first`
# are set for a game that is not kept.
_VERDICT = _c_struct(
    comments="i4",  # the number of comments in the main line
    plies="u2",  # the number of moves in the main line
    boards="3u2",  # masks of the boards that X won, that O won, and that were drawn
    status="u1",  # a Status
    is_kept="?",  # the game is valid, or is kept up to its illegal move
    is_cut_short="?",  # the game is kept only up to its illegal move
    ending="u1",  # an Ending: whether the game was played out, stopped with a result, or left undecided
    first="u1",  # the side that moved first
    result="u1",
    has_tree="?",  # the game has glyphs, variations or a comment on a lost turn, which a list of moves cannot store
)

# How well one game's moves read in one notation. It has the same layout as the C struct NotationScore.
NOTATION_SCORE = _c_struct(
    fingerprint="u8",  # a hash of the squares, which is equal for notations that read the game alike
    needs_grammar="i4",  # the text could not be tokenised, so the other fields cover at most its start
    words="i4",  # the number of words of the main line that were scored
    unknown_words="i4",  # the words that are no move in this notation
    sends="i4",  # the moves that are in the board that the previous move sent to
    repeats="i4",  # the moves on a square that was already used
    score="i4",  # higher for a more likely notation
)

# Each row of `FoundGames.games` has seven numbers: the address and size of the game's whole text, the address and size
# of its move text, its first line (from 0), its number of tags, and the index of its first tag.
_FOUND_GAME_COLUMNS = 7
FOUND_MOVES_COLUMN = 2  # the column of the move text's address
FOUND_TAG_COUNT_COLUMN = 5  # the column of the number of tags


class Violation(NamedTuple):
    """The first thing that is wrong with a game. Offsets and sizes count bytes of its move text."""

    game: int  # the game's index in the batch
    status: int

    # The illegal move. A square is -1 for a pass ("--"), or where there was no previous move.
    offset: int
    size: int
    square: int
    previous_square: int  # the square of the move before it
    in_variation: int

    # The illegal move's ply, from 1, and the state of the game just before it.
    ply: int
    turns: int  # the moves made so far, plus the lost turns
    side: int
    target: int
    result: int

    # How many moves of the main line were legal, and whether they finished the game.
    main_line_plies: int
    main_line_finished: int

    # The result that ends the move text, and where it stands.
    claimed_result: int
    claim_offset: int
    claim_size: int


@dataclass
class KernelGames:
    """A batch of games as the kernel takes it, in columns with one row per game."""

    move_texts: StringColumn  # the move texts
    start_ufens: StringColumn  # the start positions in ufen, which are empty for games from the empty board
    options: Array  # of the type GAME_OPTIONS

    def __len__(self) -> int:
        return len(self.options)

    def __getitem__(self, rows: Array) -> "KernelGames":
        return KernelGames(self.move_texts[rows], self.start_ufens[rows], self.options[rows])

    def as_struct(self) -> Any:
        """Return the C struct for these games. It points into their columns, so `self` must outlive the call."""
        self.move_texts.spans = np.ascontiguousarray(self.move_texts.spans)
        self.start_ufens.spans = np.ascontiguousarray(self.start_ufens.spans)
        columns = self.move_texts.spans, self.start_ufens.spans, self.options
        return (SIZE * 4)(len(self), *map(address_of, columns))


class RefereeOutput(NamedTuple):
    """What the referee returns for a batch of games."""

    verdicts: Array  # one per game, with the fields of _VERDICT
    squares: Array  # the main lines of the games that are kept, end to end
    events: Array  # what each of those moves did, as the event bits of src/rules.h
    violations: list[Violation]  # one per invalid game


class FoundGames(NamedTuple):
    """The well-formed games at the start of a block of text."""

    games: Array  # one row per game; the comment on _FOUND_GAME_COLUMNS lists the columns
    tag_names: StringColumn  # the tag names of all the games
    tag_values: StringColumn  # the values of those tags, as written
    escaped_tags: list[int]  # the indexes of the values that contain a backslash
    size: int  # the number of bytes that the games take up
    line_count: int  # the number of lines that they take up


_define_notation = bind_function("define_notation", INT, ctypes.c_char_p, SIZE, INT, INT, INT, INT)
_find_games = bind_function("find_games", POINTER, SIZE, INT, INT, INT, POINTER, POINTER)
_find_json_values = bind_function("find_json_values", POINTER, SIZE, INT, INT, SIZE, POINTER, returns=INT)
_find_csv_rows = bind_function("find_csv_rows", POINTER, SIZE, INT, INT, SIZE, POINTER)
_referee_games = bind_function("referee_games", POINTER, INT, POINTER, POINTER)
_score_notations = bind_function("score_notations", POINTER, SIZE, POINTER, POINTER)
_explain_illegal_move = bind_function("explain_illegal_move", *[INT] * 8, POINTER)
_explain_result_mismatch = bind_function("explain_result_mismatch", INT, INT, INT, POINTER)
_perft = bind_function("perft", ctypes.c_char_p, SIZE, INT, INT, returns=ctypes.c_uint64)


def define_notation(
    number: int, forms: list[list[str]], levels: int, joiner: str | None, numeric: bool, mirror_of: int
) -> None:
    """Teach the kernel a notation, which later calls then refer to by its `number`.

    `forms` has a list for each square, with every way in which that square may be written. The kernel writes the first.
    `mirror_of` is the notation that reads every game as the mirror image of this one, or NO_NOTATION.
    """
    table = "".join(" ".join(square_forms) + " \n" for square_forms in forms).encode()
    _define_notation(number, table, len(table), levels, ord(joiner or "\0"), numeric, mirror_of)


def _integer_rows(buffer: bytes, columns: int) -> Array:
    """Return a buffer of pointer-sized integers as a table, without copying it."""
    rows = len(buffer) // ctypes.sizeof(POINTER) // columns
    return np.ndarray((rows, columns), np.intp, buffer)


def _strings_within(text: bytes, spans: bytes) -> StringColumn:
    return StringColumn(_integer_rows(spans, 2), (text,))


def find_games(text: bytes, start: int, is_last_block: bool, syntax: Syntax, layout: GameLayout) -> FoundGames:
    """Find the tags and move texts of the games in `text`, from the offset `start` on.

    The search stops at the first game that is not well formed. Unless `text` is the file's last block, it also stops at
    a game that may continue in the next block.
    """
    bytes_and_lines = (ctypes.c_int64 * 2)()
    arguments = address_of(text) + start, len(text) - start, is_last_block, syntax, layout, bytes_and_lines
    _, (games, names, values, escaped) = call_with_buffers(_find_games, *arguments, buffers=4)
    return FoundGames(
        _integer_rows(games, _FOUND_GAME_COLUMNS),
        _strings_within(text, names),
        _strings_within(text, values),
        memoryview(escaped).cast("i").tolist(),
        *bytes_and_lines,
    )


def find_json_values(
    text: bytes, start: int, is_last_block: bool, in_array: bool, max_values: int
) -> tuple[Array, JsonStopReason]:
    """Find the JSON arrays and objects that follow one another in `text`, by matching their brackets.

    `in_array` says that they are the items of an enclosing array. Returns (start, end, line, column) for each value,
    and the reason why the search stopped. All four numbers count from 0 at the offset `start`.
    """
    arguments = address_of(text) + start, len(text) - start, is_last_block, in_array, max_values
    stop_reason, [spans] = call_with_buffers(_find_json_values, *arguments, buffers=1)
    return np.frombuffer(spans, np.int32).reshape(-1, 4), JsonStopReason(stop_reason)


def find_csv_rows(
    text: bytes, start: int, delimiter: str, width: int, max_rows: int
) -> tuple[StringColumn, StringColumn]:
    """Split the ordinary CSV rows in `text`, from the offset `start` on, into `width` cells each.

    Returns the text of each row, and all the cells row by row. The search stops at the first row that has more cells,
    or a quote that does not simply enclose a cell.
    """
    arguments = address_of(text) + start, len(text) - start, ord(delimiter), width, max_rows
    _, (rows, cells) = call_with_buffers(_find_csv_rows, *arguments, buffers=2)
    return _strings_within(text, rows), _strings_within(text, cells)


def referee_games(games: KernelGames, on_illegal: int = 0) -> RefereeOutput:
    """Tokenise the games' move texts, and check their moves against the rules.

    `on_illegal` says what happens to a game with an illegal move: 0 leaves it out, 1 keeps it up to that move, and 2
    also scores it as a loss for the side that made the move.
    """
    verdicts = np.empty(len(games), _VERDICT)
    arguments = games.as_struct(), on_illegal, address_of(verdicts)
    _, (squares, events, violations) = call_with_buffers(_referee_games, *arguments, buffers=3)
    violation_rows = np.frombuffer(violations, np.int32).reshape(-1, len(Violation._fields)).tolist()
    return RefereeOutput(
        verdicts,
        np.frombuffer(squares, np.uint16),
        np.frombuffer(events, np.uint8),
        list(map(Violation._make, violation_rows)),
    )


def explain_illegal_move(
    status: Status, square: int, previous: int, side: int, target: int, result: int, rule_bits: int, notation: int
) -> str:
    """Return why a move is illegal. The first six arguments are like the fields of a Violation."""
    return call_for_text(_explain_illegal_move, status, square, previous, side, target, result, rule_bits, notation)


def explain_result_mismatch(first: int, other: int, on_board: int) -> str:
    """Return why a record's results are wrong. Either `first` and `other` differ, or the board contradicts both."""
    return call_for_text(_explain_result_mismatch, first, other, on_board)


def score_notations(games: KernelGames, trials_per_text: int = 1) -> Array:
    """Return a NOTATION_SCORE for each game, which says how well its first moves read in the notation of its options.

    Unlike the referee, this carries on after an error, so one typo does not hide the right notation. Each run of
    `trials_per_text` games must be one text in different notations.
    """
    scores = np.empty(len(games), NOTATION_SCORE)
    # The one buffer only reports whether memory ran out.
    call_with_buffers(_score_notations, games.as_struct(), trials_per_text, address_of(scores), buffers=1)
    return scores


def perft(ufen: str, rule_bits: int, depth: int) -> int:
    """Count the legal sequences of `depth` moves from a position. An empty `ufen` stands for the empty board."""
    return int(_perft(ufen.encode(), len(ufen), rule_bits, depth))
