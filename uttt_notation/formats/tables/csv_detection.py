"""Detects whether a text file is a table, and which delimiter separates its cells."""

import csv
import re

from ...basics import limits
from ...notations.moves import is_move_in_any_notation
from ...referee.tag_names import tag_for_label
from ..bare_text.layout import has_dotted_moves
from ..bare_text.text_fit import SAMPLE_LINES, TextFit, measure_text_fit
from ..field_tags import is_counting_up
from ..move_words import split_words
from ..pgn.splitter import TAG_LINE
from ..source import Source
from ..table_layouts.detection import LOOKAHEAD_ROWS, DetectedTable, detect_table
from ..table_layouts.from_headings import apply_columns_flag, is_heading_row
from ..table_layouts.layout import TableShape
from ..table_layouts.reader import has_drawn_grids, skip_blank_rows
from ..table_layouts.rows import Row

EXTENSIONS = (".csv", ".tsv")
_COMMON_DELIMITERS = ",;\t|"
_ALL_DELIMITERS = _COMMON_DELIMITERS + ": "
# Every row of known headings has one of these letters, whereas most lines of moves have none.
_HEADING_LETTER = re.compile("[j-zJ-Z]")
_MAX_HEADING_LINE_LENGTH = 30_000
_MAX_TITLE_LINES = 2


def parse_single_line(line_number: int, line: str, delimiter: str) -> Row:
    """Split one line into cells, leniently. The row has an error if a quote is unclosed or the line is too long."""
    cells = next(csv.reader([line[: limits.GAME_BYTES - 1]], delimiter=delimiter, skipinitialspace=True), [])
    error = None
    if len(line) >= limits.GAME_BYTES:
        error = f"this row is larger than {limits.GAME_BYTES // limits.MIB} MiB"
    elif line.count('"') % 2:
        error = "a quote in this row is never closed"
    return Row(line_number, [cell.strip() for cell in cells], line, error)


def delimiter_from_headings(source: Source) -> str | None:
    """Return the delimiter that splits an early line into headings that we know, or that --columns names.

    If several delimiters do, the one that gives the most cells is returned.
    """
    has_extension = source.extension in EXTENSIONS
    has_columns_flag = bool(source.settings.columns)
    if TAG_LINE.match(source.head) or not (has_columns_flag or _HEADING_LETTER.search(source.head)):
        return None
    head = source.head if has_extension else source.uncommented_head
    lines = head.split("\n", LOOKAHEAD_ROWS)[:LOOKAHEAD_ROWS]
    for index, line in enumerate(lines):
        if TAG_LINE.match(line) or (re.match(r"1\. ?\w", line) and source.extension != ".csv"):
            return None  # a game has started before any headings
        if not (has_columns_flag or _may_be_headings(line, lines[index + 1 : index + 3])):
            continue
        cell_counts = {}
        for delimiter in _COMMON_DELIMITERS:
            cells = parse_single_line(0, line[:_MAX_HEADING_LINE_LENGTH], delimiter).cells
            if _are_headings(cells, source):
                cell_counts[delimiter] = len(cells)
        if cell_counts:
            best = max(cell_counts, key=cell_counts.__getitem__)
            # In a text file, "Moves" by itself is a title.
            return best if cell_counts[best] > 1 or has_extension else None
    return None


def _may_be_headings(line: str, lines_below: list[str]) -> bool:
    if not _HEADING_LETTER.search(line):
        return False
    # Single letters such as X and O might be the marks of a drawn board, unless there are moves below them.
    return re.search(r"\w\w", line) is not None or any(map(_contains_a_move, lines_below))


def _contains_a_move(line: str) -> bool:
    words = split_words(line.replace(",", " ")) + split_words(line)
    return any(is_move_in_any_notation(word) and len(word) > 1 for word in words)


def _are_headings(cells: list[str], source: Source) -> bool:
    if source.settings.columns:
        return apply_columns_flag(cells, source.settings.columns) is not None
    return is_heading_row(cells)


def delimiter_from_cells(source: Source) -> str | None:
    """Return a delimiter with which the lines fit the rules better as a table than they do as bare moves.

    A .csv or .tsv file that fits neither way gets a delimiter too, so that its error message is about tables.
    """
    has_extension = source.extension in EXTENSIONS
    lines = source.head.split("\n", LOOKAHEAD_ROWS)[:LOOKAHEAD_ROWS]
    non_blank = [line for line in lines if line.strip()]
    delimiters = [delimiter for delimiter in _ALL_DELIMITERS if _is_in_most_lines(delimiter, non_blank, has_extension)]
    if source.settings.columns:
        return next(iter(delimiters), "," if has_extension else None)
    if not delimiters:
        return None
    if not has_extension and (not _may_be_table(non_blank) or has_dotted_moves(non_blank)):
        return None

    as_text = measure_text_fit(lines, source.settings)
    has_other_lines = as_text.move_line_count < sum(bool(line.strip()) for line in lines[:SAMPLE_LINES])
    has_row_numbers = _lines_start_with_ids(non_blank)
    if as_text.fit.is_perfect and not (has_row_numbers or (has_extension and has_other_lines)):
        return None

    scores = {}
    for delimiter in delimiters:
        rows = (parse_single_line(number, line, delimiter) for number, line in enumerate(lines, 1))
        sample = list(skip_blank_rows(rows))
        if has_extension and has_drawn_grids(sample, source):
            return delimiter
        table = detect_table(sample, source)
        if table and _is_better_than_text(table, as_text, delimiter, has_row_numbers):
            scores[delimiter] = table.fit.score
    if scores:
        return max(scores, key=scores.__getitem__)

    has_prose = has_other_lines and as_text.fit.unreadable and as_text.fit.score < 0
    is_not_bare_text = as_text.is_hopeless or has_prose or not as_text.move_line_count
    return delimiters[0] if has_extension and delimiters[0] in _COMMON_DELIMITERS and is_not_bare_text else None


def _is_in_most_lines(delimiter: str, lines: list[str], has_extension: bool) -> bool:
    """Return whether nine tenths of the lines have the delimiter. A .csv or .tsv file may also have title lines."""
    line_count = sum(delimiter in line for line in lines)
    allowance = _MAX_TITLE_LINES if has_extension else 0
    return line_count > 0 and 10 * (line_count + allowance) >= 9 * len(lines)


def _may_be_table(lines: list[str]) -> bool:
    """This quick test rules out games with labels or move numbers, and a single line of moves."""
    has_labels = any(tag_for_label(line.partition(":")[0]) for line in lines if ":" in line)
    has_move_numbers = any(re.match(r"\s*[01][.)]\s", line) for line in lines[:3])
    return not (has_labels or has_move_numbers) and (len(lines) > 1 or ":" in lines[0])


def _lines_start_with_ids(lines: list[str]) -> bool:
    """Return whether each line starts with a number that counts up, or that is followed by moves in brackets.

    Such numbers are not moves, although they may read as legal moves by chance.
    """
    first_words = [re.split(r"[,;\t| ]", line, maxsplit=1)[0] for line in lines[:9]]
    return is_counting_up(first_words) or all(re.match(r'[0-9]+[,;\t| ]+"?[(\[]', line) for line in lines)


def _is_better_than_text(table: DetectedTable, as_text: TextFit, delimiter: str, has_row_numbers: bool) -> bool:
    layout = table.layout
    other_cells = [
        cell
        for row in table.body
        for column, cell in enumerate(row.cells)
        if cell and column not in layout.move_columns
    ]
    # Spaces occur in all kinds of text, so they are a delimiter only if the other cells are numbers.
    if delimiter == " " and not all(re.fullmatch(r"-?[0-9]+(\.[05])?", cell) for cell in other_cells):
        return False
    if layout.shape == TableShape.BOARD_PER_ROW:
        return True
    if has_row_numbers and layout.shape == TableShape.GAME_PER_ROW and other_cells:
        return True
    has_four_coordinates = len(layout.move_columns) == 4
    needs_table = other_cells or table.headings or table.is_transposed or has_four_coordinates or layout.conversion.note
    heading_bonus = 1 if table.headings else 0
    return bool(needs_table) and table.fit.score + heading_bonus > as_text.fit.score
