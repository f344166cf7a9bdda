"""An invalid game as UPGN that is just as invalid, so that `repair -o` loses nothing."""

import re
from collections.abc import Iterator

from ...basics.text import clean_comment, clean_text
from ...game.rules import STANDARD
from ...game.state import RESULTS
from ...notations.moves import NOTATIONS, Notation, reading
from ...records.tree import PASS, UNREAD, Line
from ...referee.problems import Problem
from ...referee.tag_names import stands_in_for, usual_name, valid_name
from ...repairs.damaged import Damaged
from .tag_pairs import escaped

_MOVES_TO_A_LINE = 12


def unrepaired_text(problem: Problem, remark: str) -> str:
    """The game under a comment line. Its tags are as written, with any that came from elsewhere added."""
    mark, written = f"; not repaired: {clean_comment(remark)}\n", problem.written
    notation = problem.notation if problem.notation in NOTATIONS else "grid"
    own = [(valid_name(name), value) for name, value in zip(written.names, written.values, strict=True)]
    game = Damaged.of(problem)
    if written.text and (problem.format in ("upgn", "utn") or (problem.format == "ugn" and game is None)):
        added = _added_tags(problem, notation, own)
        return mark + _tag_lines(added if added or own else [("Event", "?")]) + written.text.strip() + "\n\n"

    own = [(name, value) for name, value in own if usual_name(name) != "Notation"]
    head = _tag_lines([*own, *_added_tags(problem, notation, own)] or [("Event", "?")])
    claims = game.claims if game else problem.claims
    result = RESULTS[claims[-1] if claims else 0]
    if game is None:
        source = "".join(f"; {line}\n" for line in clean_text(written.text).split("\n"))
        return f"{mark}{head}\n{source}unreadable {result}\n\n"
    main = game.main_in(game.spelling(problem.rules))
    return f"{mark}{head}\n{''.join(_words(main, reading(notation, problem.rules.levels)))}{result}\n\n"


def _added_tags(problem: Problem, notation: str, own: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """What the flags, the path or the file's other games said about this one."""
    implied = {
        "Variant": str(problem.rules) if problem.rules != STANDARD else "",
        "First": "O" if problem.first and not problem.start else "",
        "Notation": notation if notation != "grid" else "",
    }
    stated = {meant for name, _ in own for meant in (usual_name(name), stands_in_for(name))}
    return [(name, value) for name, value in (implied | problem.tags).items() if value and name not in stated]


def _tag_lines(tags: list[tuple[str, str]]) -> str:
    return "".join(f'[{name} "{escaped(clean_text(value))}"]\n' for name, value in tags)


def _words(line: Line, notation: Notation, is_main: bool = True) -> Iterator[str]:
    """Each followed by a space or a line end."""
    yield from map(_comment, line.comments)
    for turn, move in enumerate(line.moves):
        if is_main and turn % 2 == 0:
            yield "\n" if turn and turn % _MOVES_TO_A_LINE == 0 else ""
            yield f"{turn // 2 + 1}. "
        if move.square == UNREAD:
            yield f"{_as_word(move.text)} "
        else:
            yield "-- " if move.square == PASS else f"{notation.spellings[move.square]} "
        yield from (f"${glyph} " for glyph in move.glyphs)
        yield from map(_comment, move.comments)
        for variation in move.variations:
            yield f"( {''.join(_words(variation, notation, False))}) "


def _comment(text: str) -> str:
    return f"; {text}\n" if "}" in text else f"{{{text}}} "


def _as_word(text: str) -> str:
    """A word that is no move, in a form that cannot be read as anything else."""
    word = re.sub(r"\W+", "_", text)
    return word if re.match(r"[^\W\d]", word) and word == text else f"_{word}"
