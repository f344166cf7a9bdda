"""A table with a game a row."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

import numpy as np

from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn
from ...records.move_list import TERMINATOR
from ...records.move_resolution import DATE
from ...records.raw_games import RawBatch, RawGame
from ..prose import looks_like_moves
from ..source import Source
from ..trial import move_words
from .block import Block, changed, pile_of, unguarded
from .rows import ANNOTATED, PADDING, Header, Row, Shape, game_in

_LONGEST_DATE = 20


def rows_with_games(rows: Iterable[Row], header: Header, source: Source) -> Iterator[Row]:
    for row in rows:
        if len(row.cells) != header.width:
            row = _fitted(row, header)
        is_usual = header.moves and row.cells[header.moves[0]] and any(row.cells[1:])
        if is_usual or row.fault or not _is_remark(row, header):
            yield row
        else:
            source.ignore(row.text)


def _fitted(row: Row, header: Header) -> Row:
    """A row with as many cells as there are headings."""
    width = header.width
    cells = row.cells + [""] * (width - len(row.cells))
    if not any(cells[width:]):
        return row._replace(cells=cells[:width])
    if header.moves[-1:] == (width - 1,):  # the moves' own commas were not quoted
        return row._replace(cells=[*cells[: width - 1], ",".join(cells[width - 1 :]).rstrip(",")])
    cause = "this row has more cells than there are headings; is a comma not quoted?"
    return row._replace(cells=cells[:width], fault=row.fault or cause)


def _is_remark(row: Row, header: Header) -> bool:
    """Whether a row is a subtitle or a total: it has no moves, and neither a result nor two players."""
    filled = {place for place, cell in enumerate(row.cells) if cell}
    if len(filled) == 1 and filled <= set(header.moves):
        return filled == {0} and len(header.names) > 1 and not looks_like_moves(row.cells[0])
    named = {role.tag for place, role in header.roles if place in filled}
    has_players = {"X", "O"} <= named and len(filled) > 1
    return filled.isdisjoint(header.moves) and named.isdisjoint(("Result", "FEN")) and not has_players


def games(header: Header, blocks: Iterable[Block]) -> Iterator[RawBatch]:
    return (_pile(header, block) for block in blocks)


def _pile(header: Header, block: Block) -> RawBatch:
    annotated = header.names.index(ANNOTATED) if ANNOTATED in header.names else None
    tags = [(role.tag, changed(block.columns[place], role)) for place, role in header.roles]
    bare, syntaxes = _bare_moves(header, block)
    trees = StringColumn.empty(len(block)) if annotated is None else unguarded(block.columns[annotated])
    has_tree = trees.sizes > 0
    syntaxes[has_tree] = Syntax.UPGN

    def located(game: int) -> RawGame:
        row = block.row(game)
        places = [annotated] if annotated is not None and has_tree[game] else header.moves
        return game_in([row], header, [], [(row, place) for place in places if row.cells[place] not in PADDING])

    main_lines = StringColumn.join_columns(bare, " ").where(has_tree) if has_tree.any() else None
    pile = pile_of(header, bare.replace_rows(has_tree, trees[has_tree]), syntaxes, tags, located, main_lines)
    doubtful = np.flatnonzero(block.faults.sizes).tolist()
    pile.errors = {game: fault for game in doubtful if (fault := located(game).error)}
    return pile


def _bare_moves(header: Header, block: Block) -> tuple[StringColumn, Array]:
    """Each game's move text and its syntax. A cell that a spreadsheet made a date of is one word."""
    if len(header.moves) > 1 and not header.has_lists and header.shape == Shape.GAME_A_ROW:
        return _a_move_a_cell(header, block), np.full(len(block), Syntax.MOVE_LIST, np.uint8)
    cells = [block.columns[place] for place in header.moves] or [StringColumn.empty(len(block))]
    is_changed = (column.contains_any(".'=") if header.respell is str else column.sizes > 0 for column in cells)
    moves, *more = map(StringColumn.map_where, cells, [header.move_text] * len(cells), is_changed)
    if header.shape == Shape.SIDE_A_CELL:
        moves = StringColumn.from_strings(list(map(_in_turn, moves.tolist(), more[0].tolist())))
    elif more:
        moves = StringColumn.join_columns(moves, *(part for column in more for part in (" ", column)))
    is_date = moves.sizes <= _LONGEST_DATE
    is_date[is_date] = [DATE.fullmatch(text) is not None for text in moves[is_date].tolist()]
    moves = moves.map_where(lambda date: date + TERMINATOR, is_date)
    return moves, np.where(is_date, Syntax.MOVE_LIST, Syntax.TEXT).astype(np.uint8)


def _a_move_a_cell(header: Header, block: Block) -> StringColumn:
    codes, texts = StringColumn.interleave([block.columns[place] for place in header.moves]).factorize()
    moves = map(header.move_text, texts)
    items = StringColumn.from_strings([move + TERMINATOR if move not in PADDING else "" for move in moves])
    return items[codes].join_groups(np.arange(len(block) + 1) * len(header.moves))


def _in_turn(first: str, second: str) -> str:
    return " ".join(word for pair in zip_longest(move_words(first), move_words(second)) for word in pair if word)
