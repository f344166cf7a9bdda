"""Decides whether a text file with no telling marks is drawn grids, bare moves, a table or a log.

Those kinds are tried in that order on the start of the file. Where two of them fit, their `Fit.balance` decides. Bare
moves are preferred, because that reader keeps comments and can point at a typing error.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ..basics.errors import ReadError
from ..kernel.reading_fit import SEND_BITS, Fit
from ..kernel.string_column import StringColumn
from ..notations.moves import GRID, RECURSIVE
from .bare_text import text_format
from .bare_text.line_kinds import LineKind, classify_line
from .bare_text.text_fit import fit_as_text
from .boards import grids_format
from .evidence import CONVINCING_BITS, is_mostly_faulty
from .field_tags import is_counting_up, placeholder_name
from .flattening.log_lines import flatten_log
from .flattening.records import Records, Row
from .move_words import split_words
from .player_labels import parse_pairing
from .result_sentences import parse_result_sentence
from .search.best_reading import SearchSpace, search_tables
from .search.board_layout import BoardLayout
from .search.move_layout import MoveLayout, Rewrite
from .search.reading import Reading
from .search.spellings import MAX_COORDINATES
from .source import Source
from .tables.arrangements import ArrangedTable, arrange_table
from .tables.csv_detection import COMMON_DELIMITERS, EXTENSIONS, parse_single_line, possible_delimiters
from .tables.headings import has_cut_brackets
from .tables.table_reader import SAMPLE_ROWS, has_drawn_grids, without_blank_rows

# The readings are compared on this many lines, of which only so many may be long enough to be a whole game.
_COMPARED_LINES, _COMPARED_LONG_LINES = SAMPLE_ROWS - 1, 8
_LONG_LINE = 80
# A file of one tidy game is this small.
_SMALL_FILE = 600
_MIN_LINES_TO_REFUSE = 8
_LOG_MARGIN_BITS = 10
_EXAMINED_ROWS = 20
_WORD_OR_SYMBOL = re.compile(r"[^\W\d]{3}|[^-\w.,/()\[\] ]")
_NUMBER_AT_EDGE = re.compile(r"^\s*-?\d+[\s,;|:]|[\s,;|:]-?\d\s*$")
_TEXT_AND_NUMBER = re.compile(r"""\S[\s:=\[(]+["']?[a-iA-I]?\d[^\s:=]*$""")
_WORD_AND_NUMBER = re.compile(r"[^\W\d]{3}[ =:(]+\d+\)?$")


class TextKind(NamedTuple):
    format: str  # "text", "grids", "csv" or "log"
    delimiter: str = ""


def detect_text_kind(source: Source) -> TextKind:
    if source.text_kind is None:
        source.text_kind = _detect(source)
    return TextKind(*source.text_kind)


def _detect(source: Source) -> TextKind:
    all_lines = _whole_lines(source)
    if grids_format.recognise(source):
        return TextKind("log" if _has_moves_beyond_boards(all_lines, source) else "grids")
    if not source.settings.columns and text_format.message_moves(source):
        return TextKind("text")
    if len(source.head) < _SMALL_FILE and not source.settings.columns and all(map(_is_tidy, all_lines)):
        return TextKind("text")

    has_extension = source.extension in EXTENSIONS
    first_lines = _first_lines(all_lines)
    as_text = Fit() if source.settings.columns else fit_as_text(first_lines, source)
    if as_text.sends and not as_text.faults and not _may_have_other_columns(first_lines, has_extension):
        return TextKind("text")

    # If these lines do not convince as text, the games may start further down, or the first ones may be garbled.
    lines = first_lines if as_text.balance >= CONVINCING_BITS else all_lines
    is_whole_file = source.is_head_whole and len(all_lines) - 1 <= len(lines) < SAMPLE_ROWS
    delimiters = possible_delimiters(lines[:SAMPLE_ROWS], has_extension)
    delimiter, as_table = _find_table(lines[:SAMPLE_ROWS], delimiters, as_text, is_whole_file, source)
    if delimiter and (has_extension or not as_table.faults):
        return TextKind("log") if _cuts_off_moves(first_lines, delimiter, source) else TextKind("csv", delimiter)

    may_be_log = not (source.settings.columns and delimiters)
    as_log = _best_log_reading(lines, source) if may_be_log else None
    if as_log and _is_log_better(as_log, as_text, as_table if delimiter else None):
        return TextKind("log")
    if delimiter:
        return TextKind("csv", delimiter)
    return _choose_without_evidence(lines[:SAMPLE_ROWS], as_text, delimiters, source)


def _whole_lines(source: Source) -> list[str]:
    """Return the lines at the start of a file, without a last one that is cut off."""
    lines = source.head.split("\n")
    return lines if source.is_head_whole or len(lines) == 1 else lines[:-1]


def _first_lines(lines: list[str]) -> list[str]:
    """Return enough lines for a few games."""
    long_line_counts = np.cumsum([len(line) > _LONG_LINE for line in lines[:_COMPARED_LINES]])
    return lines[: long_line_counts.searchsorted(_COMPARED_LONG_LINES) + 1]


def _is_log_better(as_log: Reading, as_text: Fit, as_table: Fit | None) -> bool:
    """A log's reader passes over lines, which might hide a typing error. So it must do clearly better."""
    if as_log.spelling.notation is RECURSIVE:
        return False
    has_games_end_to_end = as_log.fit.splits > 0
    if as_table is None and (has_games_end_to_end or not as_text.sends):
        return True
    rival = as_text if as_table is None else as_table
    return as_log.fit.balance - as_log.cost > rival.balance + _LOG_MARGIN_BITS


def _choose_without_evidence(lines: list[str], as_text: Fit, delimiters: list[str], source: Source) -> TextKind:
    """Short or faulty games are bare text. Anything else goes to the reader whose refusal will help most."""
    kinds = Counter(classify_line(line, moves_have_sides=True) for line in lines)
    is_hopeless = kinds[LineKind.MOVES] >= _MIN_LINES_TO_REFUSE and is_mostly_faulty(as_text)
    is_mostly_prose = kinds[LineKind.PROSE] > 4 * (kinds[LineKind.MOVES] + kinds[LineKind.TAGS])
    looks_typed = text_format.looks_hand_typed(lines) or any(map(_names_two_players, lines))
    is_typed = bool(source.settings.notation) or (looks_typed and not is_mostly_prose)
    has_prose = kinds[LineKind.PROSE] > 0
    common = [delimiter for delimiter in delimiters if delimiter in COMMON_DELIMITERS]
    common.sort(key=lambda delimiter: -sum(line.count(delimiter) for line in lines[:3]))
    is_table = source.extension in EXTENSIONS and (common or source.settings.columns)
    if is_table and (is_hopeless or not as_text.moves or (has_prose and as_text.balance < 0)):
        return TextKind("csv", next(iter(common), ","))
    if source.settings.columns:
        return TextKind("csv", common[0]) if common else TextKind("log")
    return TextKind("text" if is_typed or (as_text.moves and not is_hopeless) else "log")


def _names_two_players(line: str) -> bool:
    return bool(parse_pairing(line)[0] or parse_result_sentence(line))


def _is_tidy(line: str) -> bool:
    """Return whether a line is blank or has only moves such as e5, which no other reader would make more of."""
    return (
        line[:1] != "0"
        and all(GRID.parse(word) is not None for word in split_words(line))
        and not line.lstrip().startswith("{")
        and not re.match(r"\d\d?:\d\d", line)
    )


def _may_have_other_columns(lines: list[str], has_extension: bool) -> bool:
    """Return whether there may be headings, or a number beside each game, which reading as text would pass over."""
    filled = [line for line in lines if line.strip()]
    has_row_numbers = is_counting_up([line.partition(",")[0] for line in filled])
    has_numbers = all(map(_has_number_beside_moves, filled))
    has_headings = has_extension and any(classify_line(line, True) != LineKind.MOVES for line in filled)
    return has_row_numbers or has_numbers or has_headings


def _has_number_beside_moves(line: str) -> bool:
    """Return whether a long line starts or ends with a bare number, and has something else than numbers and commas."""
    return len(line) > 20 and bool(_NUMBER_AT_EDGE.search(line) and re.search("[-a-iA-I;|:\t]", line))


def _find_table(
    lines: list[str], delimiters: list[str], as_text: Fit, is_whole_file: bool, source: Source
) -> tuple[str, Fit]:
    """Return the delimiter with which the lines are the best table, and its fit. It is "" if bare text is as good."""
    has_extension = source.extension in EXTENSIONS
    best_delimiter, best_fit = "", Fit()
    for delimiter in delimiters:
        if best_delimiter and not best_fit.faults and delimiter not in COMMON_DELIMITERS:
            break
        sample = _split_lines(lines, delimiter)
        if has_extension and has_drawn_grids(sample, source):
            return delimiter, Fit()
        if not _may_be_table(sample, delimiter, has_extension):
            continue
        try:
            table = arrange_table(sample, is_whole_file, source.for_trial())
        except ReadError:  # These cells lack a heading that --columns names.
            continue
        if table.reading is None or not _is_better_than_text(table, table.reading, as_text, has_extension):
            continue
        if not best_delimiter or table.reading.fit.balance > best_fit.balance:
            best_delimiter, best_fit = delimiter, table.reading.fit
    return best_delimiter, best_fit


def _split_lines(lines: list[str], delimiter: str) -> list[Row]:
    rows = [parse_single_line(number, line, delimiter) for number, line in enumerate(lines, 1)]
    [block] = without_blank_rows([Records.from_rows(rows)])
    return block.rows()


def _cuts_off_moves(lines: list[str], delimiter: str, source: Source) -> bool:
    """Return whether the delimiter is really the one inside a list of moves, as in "Finished: 40, 36, 4".

    The first move is then stuck to other text, so the lines have more legal moves as a log than as a table.
    """
    rows = _split_lines(lines, delimiter)
    has_stuck_number = any(_TEXT_AND_NUMBER.search(cell) for row in rows[-3:] for cell in row.cells[:8])
    if source.settings.columns or not has_stuck_number:
        return False
    as_table = arrange_table(rows, False, source.for_trial()).reading
    if as_table is None or len(as_table.layout.labels) <= MAX_COORDINATES:
        return False
    as_log = _best_log_reading(lines, source)
    return as_log is not None and as_log.fit.balance > as_table.fit.balance


def _may_be_table(rows: list[Row], delimiter: str, has_extension: bool) -> bool:
    """Spaces and colons occur in all kinds of text, so they are delimiters only between plain values.

    A comma is no delimiter if most lines have a cell such as "row 4", because it then cuts a sentence of a log.
    Nor is it one inside a bracket that opens in the first cell.
    """
    last_rows = rows[1:][-_EXAMINED_ROWS:] or rows
    cells = [cell for row in last_rows for cell in row.cells]
    if delimiter not in COMMON_DELIMITERS:
        return not any(map(_WORD_OR_SYMBOL.search, cells))
    cut_sentence_count = sum(_WORD_AND_NUMBER.search(cell) is not None for cell in cells)
    if not has_extension and all(has_cut_brackets(row.cells[:1]) for row in last_rows):
        return False
    return has_extension or cut_sentence_count <= 0.75 * min(len(rows), _EXAMINED_ROWS)


def _is_better_than_text(table: ArrangedTable, reading: Reading, as_text: Fit, has_extension: bool) -> bool:
    layout = reading.layout
    if not isinstance(layout, MoveLayout):
        return reading.is_convincing or not as_text.moves
    if not reading.is_convincing or (layout.rewrite is Rewrite.COORDINATES_ONLY and not has_extension):
        return False
    if table.headings and has_extension and not reading.fit.faults:
        return True
    width = max(len(row.cells) for row in table.body)
    has_other_columns = width > len(layout.labels)
    has_fewer_faults = reading.fit.faults < as_text.faults
    if not (table.headings or has_other_columns or has_fewer_faults):
        return False
    if has_fewer_faults and reading.fit.moves >= as_text.moves - as_text.games:
        return True
    starts_with_moves = not table.headings and placeholder_name(0) in layout.labels
    ends_with_text = not any(row.cells[-1].removeprefix("-").isdecimal() for row in table.body)
    if starts_with_moves and ends_with_text and not as_text.faults:
        return False  # In "40,36,4 (0-1)", a table would cut the last move off together with the result.
    # As text, a number beside each game may pass for one more legal move.
    allowance = SEND_BITS * (reading.fit.games if has_other_columns else 1)
    return reading.fit.balance + allowance >= as_text.balance


def _search_log(lines: list[str], source: Source) -> tuple[Reading | None, Reading | None]:
    """Return the convincing readings of the moves and of the boards in some lines."""
    texts = StringColumn.from_strings(lines)
    table = flatten_log(Records.from_columns(range(len(lines)), texts, [texts]))
    result = search_tables([SearchSpace(table)], source, always_boards=True)
    moves, boards = (
        reading if reading and reading.is_convincing else None for reading in (result.moves, result.boards)
    )
    return moves, boards


def _best_log_reading(lines: list[str], source: Source) -> Reading | None:
    moves, boards = _search_log(lines, source)
    return moves or boards


def _has_moves_beyond_boards(lines: list[str], source: Source) -> bool:
    """Return whether a text with drawn boards also lists moves, including some that its boards do not show."""
    moves, boards = _search_log(lines, source)
    if boards is None:
        return moves is not None
    assert isinstance(boards.layout, BoardLayout)
    has_more_moves = moves is not None and moves.fit.moves > boards.fit.moves
    return has_more_moves or boards.layout.played_move is not None
