"""Writes a game that could not be repaired as UPGN, so that `uttt repair -o` loses no games.

The output must be just as invalid as the input. Otherwise a broken game could pass for a valid one when it is read.
"""

import re
from collections.abc import Iterator

from ...basics.text import clean_comment, clean_text
from ...game.rules import STANDARD
from ...game.state import NO_RESULT, RESULTS
from ...notations.moves import Notation, notation_for_levels, writable_notation_name
from ...records.game_tree import PASS, UNRESOLVED, Variation
from ...records.move_list import TERMINATOR
from ...referee.game_settings import NOT_REPAIRED
from ...referee.problems import Problem
from ...referee.tag_names import aliased_tag_name, canonical_tag_name, valid_tag_name
from ...repairs.invalid_record import InvalidRecord
from .tag_pairs import escape_tag_value

_Tags = list[tuple[str, str]]

_PLIES_PER_LINE = 12
# Each game needs at least one tag, to separate it from the previous game.
_PLACEHOLDER_TAGS = [("Event", "?")]
# Words that UPGN reads as one move, and not as a result, a move number or anything else.
_MOVE_TOKEN = re.compile(r"[^\W\d]\w*|[0-9]-[0-9]{2,}|[2-9]-0|0-[2-9]|[0-9]+,[0-9]+")


def format_unrepaired_game(problem: Problem, remark: str) -> str:
    """Return an invalid game as UPGN, below a comment line that contains `remark`.

    The game keeps its own tags. It gains tags for whatever was known from outside it, such as its rules.
    """
    heading = f"; not repaired: {clean_comment(remark)}\n"
    raw_game = problem.raw_game
    notation = writable_notation_name(problem.notation)
    own_tags = list(zip(map(valid_tag_name, raw_game.tag_names), raw_game.tag_values, strict=True))
    record = InvalidRecord.from_problem(problem)

    # If the source is UPGN or close to it, then its text is copied.
    if raw_game.text and (problem.format in ("upgn", "utn") or (problem.format == "ugn" and record is None)):
        added_tags = _implied_tags(problem, notation, own_tags)
        if not (added_tags or own_tags):
            added_tags = _PLACEHOLDER_TAGS
        return heading + _format_tags(added_tags) + raw_game.text.strip() + "\n\n"

    own_tags = [(name, value) for name, value in own_tags if canonical_tag_name(name) != "Notation"]
    tags = own_tags + _implied_tags(problem, notation, own_tags)
    stated_results = record.stated_results if record else problem.stated_results
    result = RESULTS[stated_results[-1] if stated_results else NO_RESULT]
    main_line = record.resolve_moves(record.notation_under(problem.rules)) if record else None
    if main_line and _typos_can_be_written(main_line):
        moves = "".join(_format_line(main_line, notation_for_levels(notation, problem.rules.levels)))
        return f"{heading}{_format_tags(tags or _PLACEHOLDER_TAGS)}\n{moves}{result}\n\n"

    # The text might mean something else in UPGN. It is kept in comments, and a special tag keeps the game invalid.
    text = raw_game.text or raw_game.moves.replace(TERMINATOR, " ")
    comment_lines = "".join(f"; {line}\n" for line in clean_text(text).split("\n"))
    return f"{heading}{_format_tags([*tags, NOT_REPAIRED])}\n{comment_lines}{result}\n\n"


def _typos_can_be_written(main_line: Variation) -> bool:
    """Return whether every unreadable move would again be read as an unreadable move in UPGN."""
    typos = (move.text for line in main_line.walk() for move in line.moves if move.square == UNRESOLVED)
    return all(map(_MOVE_TOKEN.fullmatch, typos))


def _implied_tags(problem: Problem, notation: str, own_tags: _Tags) -> _Tags:
    """Return tags for what the flags, the file's path or its other games said about this game."""
    implied = {
        "Variant": str(problem.rules) if problem.rules != STANDARD else "",
        "First": "O" if problem.first and not problem.start else "",
        "Notation": notation if notation != "grid" else "",
    }
    stated = {meaning for name, _ in own_tags for meaning in (canonical_tag_name(name), aliased_tag_name(name))}
    return [(name, value) for name, value in (implied | problem.tags).items() if value and name not in stated]


def _format_tags(tags: _Tags) -> str:
    return "".join(f'[{name} "{escape_tag_value(clean_text(value))}"]\n' for name, value in tags)


def _format_line(line: Variation, notation: Notation, is_main_line: bool = True) -> Iterator[str]:
    """Yield the tokens of a line of play, each followed by a space or a line break."""
    yield from map(_format_comment, line.comments)
    for ply, move in enumerate(line.moves):
        if is_main_line and ply % 2 == 0:
            if ply and ply % _PLIES_PER_LINE == 0:
                yield "\n"
            yield f"{ply // 2 + 1}. "
        if move.square == UNRESOLVED:
            yield f"{move.text} "
        elif move.square == PASS:
            yield "-- "
        else:
            yield f"{notation.square_names[move.square]} "
        yield from (f"${glyph} " for glyph in move.glyphs)
        yield from map(_format_comment, move.comments)
        for variation in move.variations:
            yield "( "
            yield from _format_line(variation, notation, is_main_line=False)
            yield ") "


def _format_comment(text: str) -> str:
    return f"; {text}\n" if "}" in text else f"{{{text}}} "
