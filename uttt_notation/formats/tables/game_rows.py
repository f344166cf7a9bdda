"""A table with a game a row."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.texts import Texts
from ...records.listed import END
from ...records.spelling import DATE
from ...records.written import Pile, Written
from ...referee.tag_names import loose_name
from ..prose import looks_like_moves
from ..source import Source
from .block import Block, pile_of, unguarded
from .rows import Header, Row, game_in, move_text

ANNOTATED = "annotated"
_LONGEST_DATE = 20


def rows_with_games(rows: Iterable[Row], header: Header, source: Source) -> Iterator[Row]:
    for row in rows:
        if len(row.cells) != header.width:
            row = _fitted(row, header)
        if (row.cells[header.moves[0]] and any(row.cells[1:])) or row.fault or not _is_remark(row, header):
            yield row
        else:
            source.ignore(row.text)


def _fitted(row: Row, header: Header) -> Row:
    """A row with as many cells as there are headings."""
    width = header.width
    cells = row.cells + [""] * (width - len(row.cells))
    if not any(cells[width:]):
        return row._replace(cells=cells[:width])
    if header.moves[-1] == width - 1:  # the moves' own commas were not quoted
        return row._replace(cells=[*cells[: width - 1], ",".join(cells[width - 1 :]).rstrip(",")])
    cause = "this row has more cells than there are headings; is a comma not quoted?"
    return row._replace(cells=cells[:width], fault=row.fault or cause)


def _is_remark(row: Row, header: Header) -> bool:
    """Whether a row is a subtitle or a total: it has no moves, and neither a result nor two players."""
    filled = {place for place, cell in enumerate(row.cells) if cell}
    if len(filled) == 1 and filled <= set(header.moves):
        return filled == {0} and len(header.names) > 1 and not looks_like_moves(row.cells[0])
    named = {loose_name(header.names[place]) for place in filled}
    return filled.isdisjoint(header.moves) and "Result" not in named and not {"X", "O"} <= named


def games(header: Header, blocks: Iterable[Block]) -> Iterator[Pile]:
    return (_pile(header, block) for block in blocks)


def _pile(header: Header, block: Block) -> Pile:
    annotated = header.names.index(ANNOTATED) if ANNOTATED in header.names else None
    tags = [
        (loose_name(name), block.columns[place])
        for place, name in enumerate(header.names)
        if name and place not in (*header.moves, annotated)
    ]
    bare, syntaxes = _bare_moves(header, block)
    trees = Texts.empty(len(block)) if annotated is None else unguarded(block.columns[annotated])
    has_tree = trees.sizes > 0
    syntaxes[has_tree] = Syntax.UPGN

    def located(game: int) -> Written:
        row = block.row(game)
        places = [annotated] if annotated is not None and has_tree[game] else header.moves
        return game_in([row], header, [], [(row, place) for place in places if row.cells[place]])

    main_lines = Texts.joined(bare, " ").only(has_tree) if has_tree.any() else None
    pile = pile_of(header, bare.replaced(has_tree, trees[has_tree]), syntaxes, tags, located, main_lines)
    pile.faults = {
        game: fault for game in np.flatnonzero(block.faults.sizes).tolist() if (fault := located(game).fault)
    }
    return pile


def _bare_moves(header: Header, block: Block) -> tuple[Texts, Array]:
    """Each game's move text and its syntax. A cell that a spreadsheet made a date of is one word."""
    cells = [block.columns[place] for place in header.moves]
    columns = [column.mapped(move_text, column.holding(".'=")) for column in cells]
    is_listed = np.full(len(block), len(columns) > 1)
    if len(columns) == 1:
        is_short = columns[0].sizes <= _LONGEST_DATE
        is_listed[is_short] = [DATE.fullmatch(text) is not None for text in columns[0][is_short].tolist()]
    moves = columns[0]
    if is_listed.any():
        items = [Texts.joined(column, END).only(column.sizes > 0) for column in columns]
        moves = moves.replaced(is_listed, Texts.joined(*items)[is_listed])
    return moves, np.where(is_listed, Syntax.LISTED, Syntax.TEXT).astype(np.uint8)
