"""Converts between games and the columns of our own Parquet files, which have one game per row.

The column `moves` has the main line as bytes. `comments` has its comments, each with the ply that it follows.
A game with glyphs or variations also has its whole UPGN move text in `annotations`.
"""

from typing import Any

import numpy as np
import pyarrow as pa

from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...kernel.string_column import StringColumn, offsets_from_sizes
from ...kernel.writing import MoveTextStyle
from ...notations.moves import default_square_names
from ...records import arrow
from ...records.batch import Batch
from ...records.move_list import COMMENT, TERMINATOR, numbers_to_move_lists
from ...records.raw_games import GameError, RawBatch
from ...records.tags import TagTable
from ..cell_text import plain_text
from ..source import Source
from .arrow_columns import add_tag_columns, raw_batch_in_grid_notation

_COMMENT_TYPE = pa.struct([("ply", pa.int16()), ("text", pa.string())])
_COLUMN_TYPES = {
    "moves": pa.binary(),
    "tags": pa.map_(pa.string(), pa.string()),
    "comments": pa.list_(_COMMENT_TYPE),
    "annotations": pa.string(),
}
# The tags that have a column of their own.
_TAG_BY_COLUMN = {"X": "X", "O": "O", "result": "Result", "rules": "Variant", "first": "First", "start": "FEN"}


def is_own_schema(schema: Any) -> bool:
    return schema.names.count("moves") == 1 and "binary" in str(schema.field("moves").type)


def batch_to_arrow(batch: Batch) -> Any:
    """Return the games as an Arrow table."""
    comments = batch.comments
    comment_fields = [arrow.from_numbers(comments.plies), arrow.from_strings(comments.texts)]
    comment_structs = pa.StructArray.from_arrays(comment_fields, fields=list(_COMMENT_TYPE))
    has_tree = batch["has_tree"] > 0
    if has_tree.any():
        annotations = batch.move_texts(MoveTextStyle.NUMBERED).where(has_tree)
    else:
        annotations = StringColumn.empty(len(batch))
    columns = {
        **{name: batch.tag(tag, None) for name, tag in _TAG_BY_COLUMN.items() if name != "start"},
        "plies": arrow.from_numbers(batch.plies.astype(np.int16)),
        "moves": _pack_moves(batch),
        "start": batch.arrow("start"),
        "tags": batch.arrow("tags"),
        "comments": arrow.from_lists(_COLUMN_TYPES["comments"], comments.offsets, comment_structs),
        "annotations": arrow.from_strings(annotations, has_tree),
    }
    return pa.Table.from_arrays(list(columns.values()), list(columns))


def _pack_moves(batch: Batch) -> Any:
    """Each move is the index of its square: one byte, or two in a recursive game, with the low byte first."""
    data = batch.squares.astype(np.uint8)
    if batch.is_recursive.any():
        keep_low_byte = np.ones(len(data), bool)
        keep_high_byte = batch.is_recursive[batch.game_of_ply]
        keep = np.stack([keep_low_byte, keep_high_byte], axis=1).ravel()
        data = batch.squares.astype("<u2").view(np.uint8)[keep]
    bytes_per_move = 1 + batch.is_recursive
    offsets = offsets_from_sizes(batch.plies * bytes_per_move)
    return pa.Array.from_buffers(pa.binary(), len(batch), [None, pa.py_buffer(offsets), pa.py_buffer(data)])


def arrow_to_raw_batch(rows: Any, source: Source) -> RawBatch:
    """Return the games of an Arrow record batch. The file may have been edited and saved by pandas or DuckDB."""
    columns = {name: _get_column(rows, name, source) for name in _COLUMN_TYPES}
    tags = arrow.to_tags(columns["tags"])
    add_tag_columns(tags, _tag_columns(rows, source))

    main_lines, plies, is_readable = _unpack_moves(arrow.to_strings(columns["moves"]), _are_recursive(tags))
    unreadable_games = np.flatnonzero(~is_readable).tolist()
    errors = dict.fromkeys(unreadable_games, "the moves column contains a byte that is not a square")
    commented_moves, games_with_stray_comments = _insert_comments(main_lines, plies, columns["comments"])
    errors |= dict.fromkeys(games_with_stray_comments, "a comment belongs to a move that the game does not have")

    # If a game has annotations, they are used, and the referee checks that the main line agrees with them.
    has_tree = arrow.is_valid(columns["annotations"])
    annotations = arrow.to_strings(columns["annotations"]).clean()
    syntaxes = np.where(has_tree, Syntax.UPGN, Syntax.MOVE_LIST).astype(np.uint8)
    moves = commented_moves.replace_rows(has_tree, annotations[has_tree])
    raw_batch = raw_batch_in_grid_notation(tags, moves, syntaxes)
    if has_tree.any():
        # A space distinguishes a main line without moves from no main line at all.
        has_no_moves = has_tree & (plies == 0)
        spaces = StringColumn.from_strings([" "] * int(has_no_moves.sum()))
        raw_batch.main_lines = main_lines.where(has_tree).replace_rows(has_no_moves, spaces)
    raw_batch.errors = {game: GameError("syntax", cause) for game, cause in errors.items()}
    return raw_batch


def _get_column(rows: Any, name: str, source: Source) -> Any:
    """Return a column with the type that we write, or nulls if it is missing. Raises ReadError for a wrong type."""
    expected_type = _COLUMN_TYPES[name]
    if name not in rows.schema.names:
        return pa.nulls(len(rows), expected_type)
    column = rows.column(rows.schema.names.index(name))
    if column.type == expected_type:
        return column
    try:
        values = column.to_pylist()
        return pa.array(list(map(_tag_pairs, values)) if name == "tags" else values, expected_type)
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        cause = f"the column {name} cannot be read, because it should have the type {expected_type}"
        raise source.error(cause) from None


def _tag_pairs(tags: Any) -> list[tuple[Any, ...]]:
    """Return one game's tags as pairs. pandas saves a map as lists of two items, and other tools as structs."""
    entries = tags.items() if isinstance(tags, dict) else tags or ()
    pairs = (tuple(entry.values() if isinstance(entry, dict) else entry) for entry in entries)
    return [(name, plain_text(value)) for name, value in pairs if value is not None]


def _tag_columns(rows: Any, source: Source) -> dict[str, Any]:
    """Return the columns that are one tag each, including any that the user added, as Arrow strings by tag."""
    columns = {}
    for name, column in zip(rows.schema.names, rows.columns, strict=True):
        if name in (*_COLUMN_TYPES, "plies") or name.startswith("__index"):  # pandas adds its index like this
            continue
        tag = _TAG_BY_COLUMN.get(name, name)
        if pa.types.is_nested(column.type) or "binary" in str(column.type):
            source.note_unread_field(name)
        elif column.type == pa.string():
            columns[tag] = column
        else:
            texts = StringColumn.from_strings([plain_text(value) for value in column.to_pylist()])
            columns[tag] = arrow.from_strings(texts, texts.sizes > 0)
    return columns


def _are_recursive(tags: TagTable) -> Array:
    codes, variants = tags.column("Variant").factorize()
    return np.asarray(np.array(["recursive" in variant.lower() for variant in variants], bool)[codes])


def _unpack_moves(packed: StringColumn, is_recursive: Array) -> tuple[StringColumn, Array, Array]:
    """Return each game's move list, its number of moves, and whether all its bytes are squares."""
    move_lists = StringColumn.empty(len(packed))
    plies = np.zeros(len(packed), np.intp)
    is_readable = np.ones(len(packed), bool)
    for levels, has_these_levels in ((2, ~is_recursive), (3, is_recursive)):
        bytes_per_move = levels - 1
        is_readable &= ~has_these_levels | (packed.sizes % bytes_per_move == 0)
        games = np.flatnonzero(has_these_levels & is_readable)
        data, byte_offsets = packed[games].pack()
        squares = data.view(f"<u{bytes_per_move}")
        offsets = byte_offsets // bytes_per_move
        bad_moves = np.flatnonzero(squares >= 9**levels)
        is_readable[games[offsets.searchsorted(bad_moves, "right") - 1]] = False
        plies[games] = np.diff(offsets)
        unpacked = numbers_to_move_lists(squares, offsets[:-1], plies[games], default_square_names(levels))
        move_lists = move_lists.replace_rows(games, unpacked)
    return move_lists, plies, is_readable


def _insert_comments(move_lists: StringColumn, plies: Array, column: Any) -> tuple[StringColumn, list[int]]:
    """Return the move lists with each comment after its ply, and the games with a comment for a ply out of range."""
    comments = arrow.list_items(column)
    if not len(comments):
        return move_lists, []
    game_of_comment = np.repeat(np.arange(len(move_lists)), np.diff(arrow.list_offsets(column)))
    comment_plies = arrow.to_numbers(comments.field("ply")).astype(np.intp)
    is_stray = (comment_plies < 0) | (comment_plies > plies[game_of_comment])
    items = StringColumn.join_columns(COMMENT, arrow.to_strings(comments.field("text")).clean(), TERMINATOR)
    # All the moves of one game have names of the same length.
    move_sizes = move_lists.sizes // np.maximum(plies, 1)
    insert_offsets = np.where(is_stray, 0, comment_plies) * move_sizes[game_of_comment]
    return move_lists.with_inserts(game_of_comment, insert_offsets, items), game_of_comment[is_stray].tolist()
