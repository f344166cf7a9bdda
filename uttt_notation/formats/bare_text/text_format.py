"""Defines the `text` format: bare moves, with one game per line or with blank lines between the games."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ...game.rules import parse_rules
from ...kernel.detection import without_headings
from ...kernel.reading import GameLayout, Syntax
from ...kernel.string_column import StringColumn
from ...kernel.writing import MoveTextStyle
from ...notations.moves import NOTATIONS, notation_for_levels
from ...records.batch import Batch
from ...referee.origins import ResultStyle
from ...referee.tag_names import tag_for_label
from ..base import Format, RawGames, WriteTarget
from ..fast_path import read_well_formed_games
from ..move_words import leading_move_number
from ..source import Source, text_input
from .layout import TextLayout, detect_text_layout
from .short_lines import join_short_lines
from .splitter import TextSplitter

_EXAMINED_LINES = 40
_ONLY_COMMENTS = re.compile(r"(\s*+\{[^}]*+\})++\s*+")
# A line with at least eight moves and nothing else.
_LINE_OF_MOVES = rb"(?:[a-iA-I0-9][-,/]?[a-i0-9]?,? ){8}[-,/*a-iA-I0-9 ]*\r?\n"


def looks_hand_typed(lines: list[str]) -> bool:
    """Return whether there is a move number 1 or a label such as "X:", which shows that the text is meant as games."""
    first_lines = lines[:_EXAMINED_LINES]
    return any(leading_move_number(line) == 1 or tag_for_label(line.partition(":")[0]) for line in first_lines)


def message_moves(source: Source) -> str:
    """Return the text of a pasted message without its times and senders, or "" if the file is no such message.

    kernel/src/pasted_messages.c has the rule, which the board page follows too.
    """
    return without_headings(source.head, len(NOTATIONS)) if source.is_head_whole else ""


def read(source: Source) -> RawGames:
    moves = message_moves(source)
    return read_in_place_of(source, moves) if moves else read_lines(source)


def read_in_place_of(source: Source, text: str) -> RawGames:
    """Read `text`, which is what remains of a file's lines, as the bare text of that file."""
    as_text = Source(text_input(text, source.name), replace(source.settings, encoding="utf-8"), source.notes)
    as_text.skipped_texts = source.skipped_texts
    return read_lines(as_text)


def read_lines(source: Source) -> RawGames:
    layout = detect_text_layout(source.head)
    games = _read_games(source, layout)
    return join_short_lines(games) if layout.one_game_per_line else games


def _read_games(source: Source, layout: TextLayout) -> RawGames:
    kernel_layout = GameLayout.GAME_PER_LINE if layout.one_game_per_line else GameLayout.PARAGRAPHS
    kernel_can_read = layout.blank_lines_between_games == 1 and not (layout.has_dotted_moves or layout.moves_have_sides)
    splitter = TextSplitter(source, layout)
    while source.text.has_more or splitter.pending_tags:
        if kernel_can_read and not (splitter.pending_tags or source.round_name):
            yield from read_well_formed_games(source, Syntax.PLAIN_TEXT, kernel_layout)
        if game_lines := splitter.next_game():
            game = game_lines.to_raw_game()
            if _ONLY_COMMENTS.fullmatch(game.moves) and not game.tag_names:
                source.skip_text(game.text, game.line or 1)
            else:
                yield game


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    """Write one game per line.

    A game that could go on ends with its result or a *. Otherwise the next line might be read as its continuation.
    """
    notation = notation_for_levels(target.notation or "grid")
    if notation.mirror_of:
        target.notes.add(
            "mirror",
            f"moves in {notation.name} look the same as moves in {notation.mirror_of}, "
            f"so read the output with --notation {notation.name}",
        )
    first_board_bit = parse_rules("first-board").bits
    for batch in batches:
        # A finished first-board game could go on too, if it is read under the standard rules.
        could_go_on = ~batch.is_finished | (batch["rules"] & first_board_bit > 0)
        needs_space = could_go_on & (batch.plies > 0)
        spaces = StringColumn.from_strings(["", " "])[needs_space.view("u1")]
        results = batch.tag_values("Result")[0].where(could_go_on)
        moves = batch.move_texts(MoveTextStyle.SPACED, notation.name)
        target.write(StringColumn.join_columns(moves, spaces, results, "\n"))


def _boundary(source: Source) -> bytes | None:
    """A file with one plain game per line can be cut between two lines that contain only moves."""
    if detect_text_layout(source.head) != TextLayout() or source.settings.pattern:
        return None
    return rb"\n%b(?=%b)" % (_LINE_OF_MOVES, _LINE_OF_MOVES)


FORMAT = Format(
    name="text",
    summary="just the moves, with one game per line or one move per line",
    example="e5 d6 b8 e4",
    extensions=(".txt", ".text"),
    read=read,
    write=write,
    stored_features=frozenset({"result", "recursive"}),
    game_boundary=_boundary,
    result_style=ResultStyle.TYPED,
)
