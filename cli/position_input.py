"""Reads the positions that `solve` and `evaluate` are asked about: one given as text or moves, or those in a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, NamedTuple

import typer

from uttt_notation.basics.errors import UtttError
from uttt_notation.basics.notes import Notes
from uttt_notation.engine.engine import require_searchable
from uttt_notation.files.input_file import open_input
from uttt_notation.formats.logs.positions import read_positions
from uttt_notation.formats.source import Source
from uttt_notation.game.rules import Rules, parse_rules
from uttt_notation.game.state import State
from uttt_notation.referee.read_settings import ReadSettings
from uttt_notation.stats.game_filter import parse_target_position

from .console import print_error, print_note
from .errors import EXIT_INVALID_GAME
from .options import argument, flag

_MAX_ERRORS_SHOWN = 20

FileOrPosition = Annotated[
    str | None,
    argument(
        "[FILE|POSITION]", "A position in any notation, or a file with one position per line. Use - for standard input."
    ),
]
Moves = Annotated[
    str | None,
    flag("--moves", "MOVES", 'Moves to play first, such as "e5 d6". They start from the POSITION or the empty board.'),
]


class GivenPosition(NamedTuple):
    state: State
    last_move: int | None = None


@contextmanager
def open_positions(
    file_or_text: str | None, moves: str | None, rules_text: str, encoding: str | None
) -> Iterator[Iterator[GivenPosition]]:
    """Provide the positions that the arguments name. When the block ends, the command exits.

    A line of a file that is not a position does not stop the others. It is reported at the end, and the exit code is 1.
    Raises UtttError if the arguments name no position at all.
    """
    rules = parse_rules(rules_text)
    require_searchable(rules)
    if file_or_text is None and moves is None:
        raise UtttError('give a file of positions, a position, or --moves "e5 d6"')
    # Unlike Path.exists, os.path.exists accepts any text, however long.
    is_file = file_or_text is not None and (file_or_text == "-" or os.path.exists(file_or_text))  # noqa: PTH110
    if is_file and moves is not None:
        raise UtttError("--moves can continue from a position given as text, but not from those in a file")

    line_errors: list[str] = []
    try:
        if file_or_text and is_file:
            yield _read_file(file_or_text, rules, encoding, line_errors)
        else:
            yield iter([_parse_text(file_or_text or "", moves or "", rules)])
    finally:
        for error in line_errors[:_MAX_ERRORS_SHOWN]:
            print_error(error)
    raise typer.Exit(EXIT_INVALID_GAME if line_errors else 0)


def _parse_text(text: str, moves: str, rules: Rules) -> GivenPosition:
    try:
        parse_target_position(text)
    except UtttError as error:
        raise UtttError(f"{text[:100]}: no such file, and neither a position nor moves: {error}") from None
    target = parse_target_position(text, moves)
    return GivenPosition(target.require_state(rules), target.last_move)


def _read_file(path: str, rules: Rules, encoding: str | None, line_errors: list[str]) -> Iterator[GivenPosition]:
    has_positions = False
    with open_input(path) as input_file:
        source = Source(input_file, ReadSettings.from_text(encoding=encoding), Notes(print_note))
        for state in read_positions(source, rules, line_errors):
            has_positions = True
            yield GivenPosition(state)
    if input_file.damage:
        raise input_file.damage
    if not has_positions:
        raise source.error("there is no position in it; for whole games, use `uttt analyse`")
