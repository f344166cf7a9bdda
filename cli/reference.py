"""uttt formats and uttt sheet"""

from pathlib import Path
from typing import Annotated

import typer

from uttt_notation import UtttError

from .console import note, say, say_rows
from .groups import Paper, RulesFlag


def formats() -> None:
    """List every file format, move notation and position notation, with an example."""
    from uttt_notation.formats import FORMATS
    from uttt_notation.game.rules import STANDARD, VARIANTS
    from uttt_notation.game.state import State
    from uttt_notation.notations.moves import NOTATIONS
    from uttt_notation.notations.positions import POSITION_NOTATIONS

    rows = []
    for name, format in sorted(FORMATS.items()):
        can = ["read"] * bool(format.read) + ["write"] * bool(format.write or format.write_batches)
        rows += [[name, ", ".join(can), format.summary], ["", "", f"  {format.example}"]]
    say_rows(["name", "", "what it is, and an example (/ parts lines)"], rows, "File formats (--from, --to)")
    say("\nAny of them may be compressed: .gz, .bz2, .xz or .zst.\n")
    moves = [[name, notation.spellings[38], notation.meaning] for name, notation in NOTATIONS.items()]
    say_rows(
        ["name", "example", "meaning"],
        moves,
        "Move notations (--notation, --to-notation): the centre board's top-right cell",
    )
    say("\nPosition notations (uttt position): after 1. e5 d6", bold=True)
    for name, write in POSITION_NOTATIONS.items():
        say(f"{name:<10} {write(State(STANDARD).play(40).play(36))}")
    say("\nVariants (--rules), in any mix", bold=True)
    for word, meaning in VARIANTS.items():
        say(f"{word:<13} {meaning}")


def sheet(
    output: Annotated[
        str, typer.Option("-o", "--output", metavar="FILE", help="A .pdf to print, or an .xlsx to type into.")
    ],
    notation: Annotated[str, typer.Option(metavar="NAME", help="The notation that players will write.")] = "grid",
    rules: RulesFlag = "standard",
    paper: Paper = "A4",
    games: Annotated[int, typer.Option(min=1, max=500, metavar="N", help="Sheets in the workbook.")] = 20,
) -> None:
    """Make a score sheet to print, or the matching workbook to type the games into.

    \b
    uttt sheet -o sheet.pdf --notation board-cell --paper Letter
    uttt sheet -o class.xlsx --notation board-cell --games 15
    """
    from uttt_notation.formats.output import whole_file
    from uttt_notation.game.rules import parse_rules
    from uttt_notation.notations.moves import notation_named, reading
    from uttt_notation.render.canvas import image_kind
    from uttt_notation.render.paper import write_score_sheet
    from uttt_notation.render.workbook import write_workbook

    kind, rule_set = image_kind(output, ("pdf", "xlsx")), parse_rules(rules)
    spelling = reading(notation_named(notation).name, rule_set.levels)
    if kind == "xlsx" and Path(output).exists():
        raise UtttError(f"{output} exists and may hold games that somebody typed in; delete it, or choose another name")
    with whole_file(output) as stream:
        if kind == "pdf":
            write_score_sheet(stream, rule_set, spelling, paper)
        else:
            write_workbook(stream, rule_set, spelling, games)
    note(f"wrote {output}")
