"""`uttt formats` lists the file formats, the notations and the rule variants."""

from uttt_notation.formats import FORMATS
from uttt_notation.game.rules import STANDARD, VARIANTS
from uttt_notation.game.state import State
from uttt_notation.notations.moves import GRID, NOTATIONS
from uttt_notation.notations.positions import POSITION_NOTATIONS, format_position

from ..console import print_line, print_rows


def formats() -> None:
    """List every file format, move notation, position notation and rule variant, with examples."""
    _print_file_formats()
    _print_move_notations()
    _print_position_notations()
    print_line("\nRule variants (--rules), which can be combined", bold=True)
    for word, meaning in VARIANTS.items():
        print_line(f"{word:<13} {meaning}")


def _print_file_formats() -> None:
    rows = []
    for name, format in sorted(FORMATS.items()):
        abilities = [ability for ability, function in (("read", format.read), ("write", format.write)) if function]
        rows.append([name, ", ".join(abilities), format.summary])
        rows.append(["", "", f"  {format.example}"])
    headings = ["name", "", "what it is, and an example (a / stands for a new line)"]
    print_rows(headings, rows, "File formats (--from, --to)")
    print_line("\nAny of them may be compressed: .gz, .bz2, .xz or .zst.\n")


def _print_move_notations() -> None:
    square = GRID.squares_by_text["f6"]
    rows = [[name, notation.square_names[square], notation.meaning] for name, notation in NOTATIONS.items()]
    title = "Move notations (--notation, --to-notation). The example is the top-right cell of the centre board."
    print_rows(["name", "example", "meaning"], rows, title)


def _print_position_notations() -> None:
    state = State(STANDARD).play(GRID.squares_by_text["e5"]).play(GRID.squares_by_text["d6"])
    print_line("\nPosition notations (uttt position). The example is the position after 1. e5 d6.", bold=True)
    for name in POSITION_NOTATIONS:
        print_line(f"{name:<10} {format_position(state, name)}")
