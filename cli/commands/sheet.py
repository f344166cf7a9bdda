"""`uttt sheet` makes a score sheet to print, or the matching workbook to type games into."""

from pathlib import Path
from typing import Annotated

import typer

from uttt_notation.basics.errors import UtttError
from uttt_notation.files.output_file import atomic_write
from uttt_notation.game.rules import parse_rules
from uttt_notation.notations.moves import get_notation, notation_for_levels
from uttt_notation.render.figure_style import check_file_type
from uttt_notation.render.printed_sheets import write_score_sheet
from uttt_notation.render.score_workbook import write_workbook

from ..console import print_note
from ..options import Paper, RulesFlag, flag


def sheet(
    output: Annotated[str, flag("-o --output", "FILE", "A .pdf to print, or an .xlsx to type games into.")],
    notation: Annotated[str, typer.Option(metavar="NAME", help="The notation that the players will write.")] = "grid",
    rules: RulesFlag = "standard",
    paper: Paper = "A4",
    games: Annotated[
        int, typer.Option(min=1, max=500, metavar="N", help="How many games the workbook has sheets for.")
    ] = 20,
) -> None:
    """Make a score sheet to print, or the matching workbook to type the games into.

    \b
    uttt sheet -o sheet.pdf --notation board-cell --paper Letter
    uttt sheet -o class.xlsx --notation board-cell --games 15
    """
    file_type = check_file_type(output, ("pdf", "xlsx"))
    rule_set = parse_rules(rules)
    move_notation = notation_for_levels(get_notation(notation).name, rule_set.levels)
    if file_type == "xlsx" and Path(output).exists():
        raise UtttError(
            f"{output} exists and may contain games that somebody typed in; delete it, or choose another name"
        )
    with atomic_write(output) as stream:
        if file_type == "pdf":
            write_score_sheet(stream, rule_set, move_notation, paper)
        else:
            write_workbook(stream, rule_set, move_notation, games)
    print_note(f"wrote {output}")
