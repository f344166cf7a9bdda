"""The stored form of games in Parquet: a game a row, with its moves as bytes."""

from typing import Any

import numpy as np
import pyarrow as pa

from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn, offsets_from_sizes
from ...kernel.writing import MoveTextStyle
from ...notations.moves import default_square_names
from ...records import arrow, move_list
from ...records.batch import Batch
from ...records.raw_games import GameError, RawBatch
from ...records.tags import TagTable
from ..fields import plain_text
from ..source import Source
from .arrow_columns import add_tag_columns, raw_batch_in_grid_notation

_COMMENT = pa.struct([("ply", pa.int16()), ("text", pa.string())])
_TYPES = {
    "moves": pa.binary(),
    "tags": pa.map_(pa.string(), pa.string()),
    "comments": pa.list_(_COMMENT),
    "annotations": pa.string(),
}
_TAG_COLUMNS = {"X": "X", "O": "O", "result": "Result", "rules": "Variant", "first": "First", "start": "FEN"}


def has_stored_form(schema: Any) -> bool:
    return schema.names.count("moves") == 1 and "binary" in str(schema.field("moves").type)


def table_of(batch: Batch) -> Any:
    comments, has_tree = batch.comments, batch["has_tree"] > 0
    notes = pa.StructArray.from_arrays(
        [arrow.from_numbers(comments.plies), arrow.from_strings(comments.texts)], fields=list(_COMMENT)
    )
    trees = (
        batch.move_texts(MoveTextStyle.NUMBERED).where(has_tree) if has_tree.any() else StringColumn.empty(len(batch))
    )
    columns = {
        **{name: batch.tag(tag, None) for name, tag in _TAG_COLUMNS.items() if name != "start"},
        "plies": arrow.from_numbers(batch.plies.astype(np.int16)),
        "moves": _packed_moves(batch),
        "start": batch.arrow("start"),
        "tags": batch.arrow("tags"),
        "comments": arrow.from_lists(_TYPES["comments"], comments.offsets, notes),
        "annotations": arrow.from_strings(trees, has_tree),
    }
    return pa.Table.from_arrays(list(columns.values()), list(columns))


def _packed_moves(batch: Batch) -> Any:
    """A move is one byte, its index; in a recursive game, two with the low one first."""
    data = batch.squares.astype(np.uint8)
    if batch.is_recursive.any():
        keep = np.stack([np.ones(len(data), bool), batch.is_recursive[batch.game_of_ply]], axis=1)
        data = batch.squares.astype("<u2").view(np.uint8)[keep.ravel()]
    ends = offsets_from_sizes(batch.plies * (1 + batch.is_recursive))
    return pa.Array.from_buffers(pa.binary(), len(batch), [None, pa.py_buffer(ends), pa.py_buffer(data)])


def pile_of(rows: Any, source: Source) -> RawBatch:
    """An Arrow record batch in the stored form, also as pandas or DuckDB write it back."""
    columns = {name: _column(rows, name, source) for name in _TYPES}
    tags = arrow.to_tags(columns["tags"])
    add_tag_columns(tags, _other_columns(rows, source))
    is_recursive = _says_recursive(tags)
    moves, plies, is_square = _listed_moves(arrow.to_strings(columns["moves"]), is_recursive)
    faults = dict.fromkeys(np.flatnonzero(~is_square).tolist(), "the moves column holds a byte that is no square")

    annotated = _with_comments(moves, plies, columns["comments"], faults)
    has_tree = arrow.is_valid(columns["annotations"])
    trees = arrow.to_strings(columns["annotations"])
    trees = trees.clean()
    syntaxes = np.where(has_tree, Syntax.UPGN, Syntax.MOVE_LIST).astype(np.uint8)
    pile = raw_batch_in_grid_notation(tags, annotated.replace_rows(has_tree, trees[has_tree]), syntaxes)
    if has_tree.any():
        no_moves = has_tree & (plies == 0)
        pile.main_lines = moves.where(has_tree).replace_rows(
            no_moves, StringColumn.from_strings([" "] * int(no_moves.sum()))
        )
    pile.errors = {game: GameError("syntax", cause) for game, cause in faults.items()}
    return pile


def _column(rows: Any, name: str, source: Source) -> Any:
    kind = _TYPES[name]
    if name not in rows.schema.names:
        return pa.nulls(len(rows), kind)
    column = rows.column(rows.schema.names.index(name))
    if column.type == kind:
        return column
    try:
        values = column.to_pylist()
        return pa.array(list(map(_pairs, values)) if name == "tags" else values, kind)
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        raise source.error(f"the column {name} is not in the stored form") from None


def _pairs(tags: Any) -> list[tuple[Any, ...]]:
    """pandas writes a map back as lists of two, and other tools as structs."""
    pairs = tags.items() if isinstance(tags, dict) else tags or ()
    listed_pairs = (tuple(pair.values() if isinstance(pair, dict) else pair) for pair in pairs)
    return [(name, plain_text(value)) for name, value in listed_pairs if value is not None]


def _other_columns(rows: Any, source: Source) -> dict[str, Any]:
    """What a user may have edited or added, as strings by the name of their tag."""
    columns = {}
    for name, column in zip(rows.schema.names, rows.columns, strict=True):
        if name in (*_TYPES, "plies") or name.startswith("__index"):
            continue
        if pa.types.is_nested(column.type) or "binary" in str(column.type):
            source.not_read(name)
        elif column.type == pa.string():
            columns[_TAG_COLUMNS.get(name, name)] = column
        else:
            texts = StringColumn.from_strings([plain_text(value) for value in column.to_pylist()])
            columns[_TAG_COLUMNS.get(name, name)] = arrow.from_strings(texts, texts.sizes > 0)
    return columns


def _says_recursive(tags: TagTable) -> Array:
    codes, rules = tags.column("Variant").factorize()
    return np.asarray(np.array(["recursive" in text.lower() for text in rules], bool)[codes])


def _listed_moves(packed: StringColumn, is_recursive: Array) -> tuple[StringColumn, Array, Array]:
    """Each game's moves as listed text, how many they are, and whether all its bytes are squares."""
    moves, plies, is_square = (
        StringColumn.empty(len(packed)),
        np.zeros(len(packed), np.intp),
        np.ones(len(packed), bool),
    )
    for levels, games in ((2, ~is_recursive), (3, is_recursive)):
        width = levels - 1
        is_square &= ~games | (packed.sizes % width == 0)
        games = np.flatnonzero(games & is_square)
        data, ends = packed[games].pack()
        squares, ends = data.view(f"<u{width}"), ends // width
        is_square[games[ends.searchsorted(np.flatnonzero(squares >= 9**levels), "right") - 1]] = False
        plies[games] = np.diff(ends)
        moves = moves.replace_rows(
            games, move_list.numbers_to_move_lists(squares, ends[:-1], plies[games], default_square_names(levels))
        )
    return moves, plies, is_square


def _with_comments(moves: StringColumn, plies: Array, comments: Any, faults: dict[int, str]) -> StringColumn:
    """Listed moves with each comment after its ply. A game with one for a ply that it lacks is put in `faults`."""
    notes = arrow.list_items(comments)
    if not len(notes):
        return moves
    owners = np.repeat(np.arange(len(moves)), np.diff(arrow.list_offsets(comments)))
    after = arrow.to_numbers(notes.field("ply")).astype(np.intp)
    is_stray = (after < 0) | (after > plies[owners])
    faults |= dict.fromkeys(owners[is_stray].tolist(), "a comment is for a ply that the game does not have")
    texts = arrow.to_strings(notes.field("text"))
    texts = texts.clean()
    item_sizes = moves.sizes // np.maximum(plies, 1)
    cuts = np.where(is_stray, 0, after) * item_sizes[owners]
    return moves.with_inserts(owners, cuts, StringColumn.join_columns(move_list.COMMENT, texts, move_list.TERMINATOR))
