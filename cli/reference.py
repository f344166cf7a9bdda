"""uttt formats and uttt sheet"""

from typing import Annotated

import typer

from uttt_notation import api

from .console import note, say, say_rows
from .groups import Paper, RulesFlag


def formats() -> None:
    """List every file format, move notation and position notation, with an example."""
    say_rows(
        ["name", "", "what it is, and an example (/ parts lines)"], api.format_rows(), "File formats (--from, --to)"
    )
    say("\nAny of them may be compressed: .gz, .bz2, .xz or .zst.\n")
    title = "Move notations (--notation, --to-notation): the centre board's top-right cell"
    say_rows(["name", "example", "meaning"], api.notation_rows(), title)
    say("\nPosition notations (uttt position): after 1. e5 d6", bold=True)
    for name, example in api.position_examples().items():
        say(f"{name:<10} {example}")
    say("\nVariants (--rules), in any mix", bold=True)
    for word, meaning in api.variant_meanings().items():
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
    api.write_sheet(output, notation, rules, paper, games)
    note(f"wrote {output}")
