"""An invalid game as UPGN that is just as invalid, so that `repair -o` loses nothing."""

import re
from collections.abc import Iterator

from ...basics.text import clean_comment, clean_text
from ...game.rules import STANDARD
from ...game.state import RESULTS
from ...notations.moves import Notation, notation_for_levels, writable_notation_name
from ...records.game_tree import PASS, UNRESOLVED, MoveNode, Variation
from ...records.move_list import TERMINATOR
from ...referee.game_settings import NOT_REPAIRED
from ...referee.problems import Problem
from ...referee.tag_names import aliased_tag_name, canonical_tag_name, valid_tag_name
from ...repairs.invalid_record import InvalidRecord
from .tag_pairs import escaped

_MOVES_TO_A_LINE = 12


def unrepaired_text(problem: Problem, remark: str) -> str:
    """The game under a comment line. Its tags are as written, with any that came from elsewhere added."""
    mark, written = f"; not repaired: {clean_comment(remark)}\n", problem.raw_game
    notation = writable_notation_name(problem.notation)
    own = [(valid_tag_name(name), value) for name, value in zip(written.tag_names, written.tag_values, strict=True)]
    game = InvalidRecord.from_problem(problem)
    if written.text and (problem.format in ("upgn", "utn") or (problem.format == "ugn" and game is None)):
        added = _added_tags(problem, notation, own)
        return mark + _tag_lines(added if added or own else [("Event", "?")]) + written.text.strip() + "\n\n"

    own = [(name, value) for name, value in own if canonical_tag_name(name) != "Notation"]
    tags = [*own, *_added_tags(problem, notation, own)]
    claims = game.stated_results if game else problem.stated_results
    result = RESULTS[claims[-1] if claims else 0]
    main = game.resolve_moves(game.notation_under(problem.rules)) if game else None
    if main and all(_stays_unread(move) for line in main.walk() for move in line.moves if move.square == UNRESOLVED):
        moves = "".join(_words(main, notation_for_levels(notation, problem.rules.levels)))
        return f"{mark}{_tag_lines(tags or [('Event', '?')])}\n{moves}{result}\n\n"
    # Its text might mean something else in UPGN, so it is kept in comments, and a tag keeps the game invalid.
    text = written.text or written.moves.replace(TERMINATOR, " ")
    source = "".join(f"; {line}\n" for line in clean_text(text).split("\n"))
    return f"{mark}{_tag_lines([*tags, NOT_REPAIRED])}\n{source}{result}\n\n"


def _stays_unread(move: MoveNode) -> bool:
    """Whether a word that is no move can be nothing else in UPGN."""
    return re.fullmatch(r"[^\W\d]\w*|[0-9]-[0-9]{2,}|[2-9]-0|0-[2-9]|[0-9]+,[0-9]+", move.text) is not None


def _added_tags(problem: Problem, notation: str, own: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """What the flags, the path or the file's other games said about this one."""
    implied = {
        "Variant": str(problem.rules) if problem.rules != STANDARD else "",
        "First": "O" if problem.first and not problem.start else "",
        "Notation": notation if notation != "grid" else "",
    }
    stated = {meant for name, _ in own for meant in (canonical_tag_name(name), aliased_tag_name(name))}
    return [(name, value) for name, value in (implied | problem.tags).items() if value and name not in stated]


def _tag_lines(tags: list[tuple[str, str]]) -> str:
    return "".join(f'[{name} "{escaped(clean_text(value))}"]\n' for name, value in tags)


def _words(line: Variation, notation: Notation, is_main: bool = True) -> Iterator[str]:
    """Each followed by a space or a line end."""
    yield from map(_comment, line.comments)
    for turn, move in enumerate(line.moves):
        if is_main and turn % 2 == 0:
            yield "\n" if turn and turn % _MOVES_TO_A_LINE == 0 else ""
            yield f"{turn // 2 + 1}. "
        if move.square == UNRESOLVED:
            yield f"{move.text} "
        else:
            yield "-- " if move.square == PASS else f"{notation.square_names[move.square]} "
        yield from (f"${glyph} " for glyph in move.glyphs)
        yield from map(_comment, move.comments)
        for variation in move.variations:
            yield f"( {''.join(_words(variation, notation, False))}) "


def _comment(text: str) -> str:
    return f"; {text}\n" if "}" in text else f"{{{text}}} "
