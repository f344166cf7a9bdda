"""Whether a text is a table, and what parts its cells."""

import csv
import re

from ...basics import limits
from ...notations.moves import is_move_in_any_notation
from ...referee.tag_names import tag_for_label
from ..bare_text.layout import is_dotted
from ..bare_text.reading import SAMPLE_LINES, Bare, bare_reading
from ..pgn.splitter import TAG_LINE
from ..prose import words
from ..roles import is_counting
from ..source import Source
from .finding import LOOKAHEAD, Table, find_table
from .headings import is_header, renamed
from .rows import Row, Shape
from .table import filled, may_be_drawn

EXTENSIONS = (".csv", ".tsv")
_USUAL = ",;\t|"
# Every row of known headings has a letter that no move has.
_HEADING_LETTER = re.compile("[j-zJ-Z]")


def lone_row(number: int, line: str, delimiter: str) -> Row:
    """One line, as best it reads."""
    cells = next(csv.reader([line[: limits.GAME_BYTES - 1]], delimiter=delimiter, skipinitialspace=True), [])
    fault = "a quote in this row is never closed" if line.count('"') % 2 else None
    if len(line) >= limits.GAME_BYTES:
        fault = f"this row is larger than {limits.GAME_BYTES // limits.MIB} MiB"
    return Row(number, [cell.strip() for cell in cells], line, fault)


def delimiter_of_headings(source: Source) -> str | None:
    """That under which one of the first lines is a row of headings that we know or were told, with the most cells."""
    is_named, is_told = source.extension in EXTENSIONS, bool(source.options.columns)
    if TAG_LINE.match(source.head) or not (is_told or _HEADING_LETTER.search(source.head)):
        return None
    lines = (source.head if is_named else source.uncommented_head).split("\n", LOOKAHEAD)[:LOOKAHEAD]
    for number, line in enumerate(lines):
        if TAG_LINE.match(line) or (re.match(r"1\. ?\w", line) and source.extension != ".csv"):
            return None
        if not (is_told or _HEADING_LETTER.search(line)):
            continue
        if not (is_told or re.search(r"\w\w", line) or any(map(_holds_a_move, lines[number + 1 : number + 3]))):
            continue  # X and O may be the marks of a drawn board
        splits = {mark: lone_row(0, line[:30_000], mark).cells for mark in _USUAL}
        if fitting := {mark: len(cells) for mark, cells in splits.items() if _are_headings(cells, source)}:
            mark = max(fitting, key=fitting.__getitem__)
            # A lone "Moves" is a title in a text file.
            return mark if fitting[mark] > 1 or is_named else None
    return None


def _are_headings(cells: list[str], source: Source) -> bool:
    if source.options.columns:
        return renamed(cells, source.options.columns) is not None
    return is_header(cells)


def _holds_a_move(line: str) -> bool:
    return any(is_move_in_any_notation(word) and len(word) > 1 for word in words(line.replace(",", " ")) + words(line))


def delimiter_by_trial(source: Source) -> str | None:
    """One under which the lines make a table that reads better than bare moves do.

    A file that is named as a table, and is no bare moves either, gets one too, to be refused as a table.
    """
    is_named = source.extension in EXTENSIONS
    lines = source.head.split("\n", LOOKAHEAD)[:LOOKAHEAD]
    written = [line for line in lines if line.strip()]
    marks = [mark for mark in f"{_USUAL}: " if _parts_most(mark, written, is_named)]
    if source.options.columns:
        return next(iter(marks), "," if is_named else None)
    if not (marks and (is_named or _may_have_fields(written))) or (is_dotted(written) and not is_named):
        return None
    bare = bare_reading(lines, source.options)
    has_other_lines = bare.lines < sum(map(bool, map(str.strip, lines[:SAMPLE_LINES])))
    is_numbered = _starts_with_numbers(written)
    if bare.fit.is_perfect and not (is_numbered or (is_named and has_other_lines)):
        return None
    weights = {}
    for mark in marks:
        sample = list(filled(lone_row(number, line, mark) for number, line in enumerate(lines, 1)))
        if is_named and may_be_drawn(sample, source):
            return mark
        if (table := find_table(sample, source)) and _is_better(table, bare, mark, is_numbered):
            weights[mark] = table.fit.weight
    if weights:
        return max(weights, key=weights.__getitem__)
    has_words = has_other_lines and bare.fit.unread and bare.fit.weight < 0
    is_something_else = bare.is_hopeless or has_words or not bare.lines
    return marks[0] if is_named and marks[0] in _USUAL and is_something_else else None


def _parts_most(mark: str, lines: list[str], is_named: bool) -> bool:
    """A table may have a title or two."""
    parted = sum(mark in line for line in lines)
    return parted > 0 and 10 * (parted + 2 * is_named) >= 9 * len(lines)


def _may_have_fields(lines: list[str]) -> bool:
    """A quick test that typed games, and one line of moves, fail."""
    has_labels = any(tag_for_label(line.partition(":")[0]) for line in lines if ":" in line)
    has_move_numbers = any(re.match(r"\s*[01][.)]\s", line) for line in lines[:3])
    return not (has_labels or has_move_numbers) and (len(lines) > 1 or ":" in lines[0])


def _starts_with_numbers(lines: list[str]) -> bool:
    """Numbers that count the lines, or that stand before moves in brackets. By chance they may read as legal moves."""
    firsts = [re.split(r"[,;\t| ]", line, maxsplit=1)[0] for line in lines[:9]]
    return is_counting(firsts) or all(re.match(r'[0-9]+[,;\t| ]+"?[(\[]', line) for line in lines)


def _is_better(table: Table, bare: Bare, mark: str, is_numbered: bool) -> bool:
    layout = table.layout
    fields = [cell for row in table.below for place, cell in enumerate(row.cells) if cell and place not in layout.moves]
    if mark == " " and not all(re.fullmatch(r"-?[0-9]+(\.[05])?", cell) for cell in fields):
        return False  # spaces part too much else
    if layout.shape == Shape.BOARD_A_ROW or (is_numbered and layout.shape == Shape.GAME_A_ROW and fields):
        return True
    is_transposed = not table.rows[0].text
    is_just_moves = not (fields or table.names or is_transposed or len(layout.moves) == 4 or layout.respelling.note)
    return not is_just_moves and table.fit.weight + bool(table.names) > bare.fit.weight
