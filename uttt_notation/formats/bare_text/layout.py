"""Detects whether a file of bare moves has one game per line or one game per paragraph.

This module picks out the lines of moves. kernel/src/line_layout.c compares them, as it does for the board page.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from ...kernel.detection import detect_line_layout
from ...notations.moves import NOTATIONS, is_move_in_any_notation
from ...referee.notation_detection import SAMPLE_WORDS
from ..move_words import leading_move_number, looks_like_moves, split_words
from .line_kinds import DOTTED_MOVE, LineKind, blank_out_moves_label, classify_line, convert_dotted_moves

_SIDE_LABEL = re.compile(r"(?m)^\s*[XOxo] ?:.*")
_EXAMINED_LINES = 400


class TextLayout(NamedTuple):
    """How the games in a file of bare moves are arranged."""

    one_game_per_line: bool = True
    blank_lines_between_games: int = 1
    moves_have_sides: bool = False  # "X: e5" is a move, not a player
    has_dotted_moves: bool = False  # "5.3" or "5:3" is a move, not a move number and a digit
    games_are_numbered: bool = False  # "2." starts the second game, not the second move


def detect_text_layout(head: str) -> TextLayout:
    """Return the layout of a file, given the start of its text."""
    lines = head.split("\n", _EXAMINED_LINES)[:_EXAMINED_LINES]
    is_dotted = ("." in head or ":" in head) and has_dotted_moves(lines)
    if is_dotted:
        lines = [convert_dotted_moves(line) for line in lines]
    layout = TextLayout(moves_have_sides=":" in head and _moves_have_sides(lines), has_dotted_moves=is_dotted)

    words_by_line = _sample_move_words(lines, layout.moves_have_sides) if "\n" in head.strip() else {}
    if len(words_by_line) < 2:
        return layout
    sample = "\n".join(" ".join(words_by_line.get(index, ())) for index in range(len(lines)))
    one_game_per_line, blank_lines, max_moves_per_line = detect_line_layout(sample, len(NOTATIONS))
    if one_game_per_line:
        move_lines = [lines[index] for index in words_by_line]
        return layout._replace(games_are_numbered=max_moves_per_line > 4 and _numbers_count_lines(move_lines))
    return layout._replace(one_game_per_line=False, blank_lines_between_games=blank_lines)


def has_dotted_moves(lines: list[str]) -> bool:
    """Return whether most moves are written like "5.3". The first digits must not count up as move numbers do."""
    lines = [line[:1000] for line in lines]
    first_digits = [int(match[1]) for match in DOTTED_MOVE.finditer("\n".join(lines))]
    dotted_count = len(first_digits)
    increments = sum(later == earlier + 1 for earlier, later in pairwise(first_digits))
    if dotted_count < 3 or 3 * increments >= 2 * (dotted_count - 1):
        return False
    move_lines = [line for line in lines if DOTTED_MOVE.search(line) or looks_like_moves(line)]
    other_words = (word for line in move_lines for word in split_words(DOTTED_MOVE.sub(" ", line)))
    return dotted_count > 2 * sum(map(is_move_in_any_notation, other_words))


def _moves_have_sides(lines: list[str]) -> bool:
    labelled = [line for line in lines if _SIDE_LABEL.match(line) and looks_like_moves(line)]
    # Two such lines might be two players whose names look like moves.
    return len(set(labelled)) > 2 and any(map(is_move_in_any_notation, split_words(labelled[-1])))


def _numbers_count_lines(move_lines: list[str]) -> bool:
    """Return whether the second line starts with "2.", and no line has a move number further along."""
    has_inner_numbers = any(re.search(r"\s[0-9]+\.", line.strip()) for line in move_lines)
    return not has_inner_numbers and leading_move_number(move_lines[1]) == 2


def _sample_move_words(lines: list[str], moves_have_sides: bool) -> dict[int, tuple[str, ...]]:
    """Return the words of the first lines of moves, keyed by the index of the line."""
    words_by_line = {}
    word_count = 0
    for index, line in enumerate(lines):
        is_moves = classify_line(line, moves_have_sides) == LineKind.MOVES
        if is_moves and (words := split_words(blank_out_moves_label(line))):
            words_by_line[index] = words
            word_count += len(words)
            if word_count > SAMPLE_WORDS and len(words_by_line) > 3:
                break
    return words_by_line
