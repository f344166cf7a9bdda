"""`uttt position` draws a position, converts it to another notation, or saves it as a picture."""

import sys
from collections.abc import Iterator
from typing import Annotated

from uttt_notation.basics.errors import UtttError
from uttt_notation.formats.logs.positions import find_position_texts
from uttt_notation.game.rules import Rules, parse_rules
from uttt_notation.game.state import State
from uttt_notation.notations.positions import format_position, read_position
from uttt_notation.render.board_text import styled_board_lines
from uttt_notation.render.saving import Diagram, PictureOptions, save_picture
from uttt_notation.render.text_format import describe_turn

from ..console import print_board, print_line, print_note
from ..options import Arrows, PictureSize, RulesFlag, argument, check_picture_has_output, flag


def position(
    text: Annotated[
        str, argument("TEXT", "A position in any notation. Use - to read positions or drawn grids from standard input.")
    ],
    to: Annotated[
        str | None, flag("--to", "NAME", "Print the position as ufen, utn, board-fen, ultimattt or utttai.")
    ] = None,
    rules: RulesFlag = "standard",
    output: Annotated[str | None, flag("-o --output", "FILE", "Save a picture (.svg or .png).")] = None,
    size: PictureSize = None,
    arrow: Arrows = None,
) -> None:
    """Draw a position, or convert it to another position notation.

    \b
    uttt position "9/9/9/3O5/4X4/9/9/9/9 X 7"
    uttt position "9/9/9/9/o3x4/9/9/9/9 x 0" --to ufen
    uttt position "9/9/9/9/4X4/9/9/9/9 O 5" --arrow d6 --size 800 -o slide.png
    """
    check_picture_has_output(output, size, arrow)
    rule_set = parse_rules(rules)
    states = _read_standard_input(rule_set) if text == "-" else iter([read_position(text, rule_set)])
    if not output:
        for state in states:
            _print_position(state, to)
        return
    all_states = list(states)
    if len(all_states) != 1:
        raise UtttError(f"a picture shows one position, and standard input has {len(all_states)}")
    [state] = all_states
    save_picture(Diagram(state, None, "grid"), "", output, PictureOptions(size, tuple(arrow or ())))
    print_note(f"wrote {output}")
    if to:
        _print_position(state, to)


def _read_standard_input(rules: Rules) -> Iterator[State]:
    """Yield each position. Raises UtttError at the first line that is not one."""
    lines = (line.lstrip("\ufeff") for line in sys.stdin)
    for line_number, text in find_position_texts(lines):
        try:
            yield read_position(text, rules)
        except UtttError as error:
            raise UtttError(f"<stdin>:{line_number}: {error}") from None


def _print_position(state: State, notation: str | None) -> None:
    if not notation:
        print_board(styled_board_lines(state, None), describe_turn(state))
    print_line(format_position(state, notation or "ufen"))
