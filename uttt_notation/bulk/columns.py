"""The kernel's columns (kernel/columns.h) as a census or a batch, and a batch as those columns."""

from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

from ..notations.moves import NOTATION_NAMES
from ..verdicts import Census

if TYPE_CHECKING:
    from ..batch import Batch


class Columns(NamedTuple):
    rules: bytes
    notation: bytes
    ending: bytes
    first: bytes
    result: bytes
    plies: bytes
    boards: bytes
    ply_ends: bytes
    squares: bytes
    events: bytes
    tag_ends: bytes
    name_ends: bytes
    names: bytes
    value_ends: bytes
    values: bytes
    comment_ends: bytes
    comment_plies: bytes
    text_ends: bytes
    texts: bytes
    aside: bytes

    def census(self) -> Census:
        notations = Counter({NOTATION_NAMES[place]: count for place, count in _counted(self.notation).items()})
        return Census(_counted(self.rules), notations, _counted(self.ending))

    def batch(self, file: str, numbers: Any, tags: Any = None, comments: Any = None) -> "Batch":
        """Nothing is copied. `tags` and `comments` are Arrow arrays to use instead of these columns' own."""
        import pyarrow as pa

        from ..batch import COMMENT, SCHEMA, Batch

        def array(kind: Any, *buffers: bytes, children: list[Any] | None = None) -> Any:
            size = len(buffers[0]) // 4 - 1 if children or len(buffers) > 1 else len(buffers[0]) // kind.byte_width
            return pa.Array.from_buffers(kind, size, [None, *map(pa.py_buffer, buffers)], children=children)

        if tags is None:
            names, values = (
                array(pa.string(), self.name_ends, self.names),
                array(pa.string(), self.value_ends, self.values),
            )
            tags = pa.MapArray.from_arrays(array(pa.int32(), self.tag_ends), names, values)
            fields = [array(pa.int16(), self.comment_plies), array(pa.string(), self.text_ends, self.texts)]
            notes = pa.StructArray.from_arrays(fields, fields=list(COMMENT))
            comments = array(pa.list_(COMMENT), self.comment_ends, children=[notes])
        nothing = pa.nulls(len(self.rules), pa.string())
        columns = [
            pa.array(numbers, pa.int64()),
            *(array(pa.uint8(), column) for column in self[:5]),
            pa.FixedSizeListArray.from_arrays(array(pa.uint16(), self.boards), 3),
            array(pa.list_(pa.uint16()), self.ply_ends, children=[array(pa.uint16(), self.squares)]),
            array(pa.list_(pa.uint8()), self.ply_ends, children=[array(pa.uint8(), self.events)]),
            tags,
            comments,
            nothing,
            nothing,
        ]
        return Batch(pa.Table.from_arrays(columns, schema=SCHEMA), file)


def _counted(column: bytes) -> Counter[int]:
    counts: Counter[int] = Counter()
    while column:
        rest = column.replace(column[:1], b"")
        counts[column[0]] = len(column) - len(rest)
        column = rest
    return counts


def text_buffers(texts: Any) -> tuple[Any, Any]:
    """The ends and the bytes of an Arrow string or binary array."""
    _, ends, data = texts.buffers()
    return (ends or b"")[4 * texts.offset : 4 * (texts.offset + len(texts) + 1)], data or b""


def columns_of(batch: "Batch") -> tuple[object, ...]:
    """What the kernel's writer reads."""
    from ..batch import ends_of, entries_of

    tags, comments = batch.arrow("tags"), batch.arrow("comments")
    names, values = entries_of(tags)
    notes = comments.flatten()
    return (
        *(batch[name] for name in ("rules", "notation", "ending", "first", "result")),
        b"",
        b"",
        batch.ends,
        batch.squares,
        batch.events,
        ends_of(tags),
        *text_buffers(names),
        *text_buffers(values),
        ends_of(comments),
        notes.field("ply").to_numpy(),
        *text_buffers(notes.field("text")),
    )
