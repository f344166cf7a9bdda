"""The file formats. A format is one module with a `Format`, and one entry in FORMATS."""

import re
from pathlib import Path

from ..errors import UtttError
from . import (
    arrays,
    codingame,
    csv_games,
    json_games,
    npz,
    openspiel,
    parquet,
    ply_table,
    position_lists,
    riddles,
    text,
    ugn,
    upgn,
    utn,
    xlsx,
)
from .archive import ZIP_MAGIC
from .base import Format
from .compression import without_compression
from .source import Source

# In the order of recognition: the first that claims a file reads it, and bare text takes what is left.
FORMATS = {
    format.name: format
    for format in (
        parquet.FORMAT,
        npz.FORMAT,
        xlsx.FORMAT,
        codingame.FORMAT,
        json_games.JSON_LINES,
        json_games.JSON,
        csv_games.FORMAT,
        utn.FORMAT,
        ugn.FORMAT,
        openspiel.FORMAT,
        upgn.FORMAT,
        riddles.FORMAT,
        position_lists.FORMAT,
        text.FORMAT,
        ply_table.FORMAT,
        arrays.FORMAT,
    )
}
_NOT_GAMES = {
    ZIP_MAGIC: "a zip archive; unpack it first (an OpenDocument or Word file must be saved as .xlsx or text)",
    b"\xd0\xcf\x11\xe0": "an old Office file; save it as .xlsx or .csv",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"{\\rtf": "rich text; save it as plain text",
}


def format_named(name: str) -> Format:
    found = FORMATS.get(name.lower())
    if found is None:
        raise UtttError(f"unknown format {name!r}; the formats are {', '.join(sorted(FORMATS))}")
    return found


def format_for_name(name: str) -> Format | None:
    """The format that a file name's extension stands for."""
    extension = Path(without_compression(name)).suffix.lower()
    return next((format for format in FORMATS.values() if extension in format.extensions), None)


def format_of(source: Source) -> Format:
    """The format that the caller named, or else the one that the content shows. Raises ReadError for other files."""
    if source.options.format:
        return format_named(source.options.format)
    for format in FORMATS.values():
        if format.binary and format.recognise(source):
            return format
    kind = next((kind for magic, kind in _NOT_GAMES.items() if source.head.startswith(magic)), None)
    if kind or len(re.findall(b"[\0-\x08]", source.head[:1000])) > 10:
        raise source.error(f"this is not a file of games: it is {kind or 'binary data'}")
    found = next(format for format in FORMATS.values() if not format.binary and format.recognise(source))
    if found is text.FORMAT and source.extension in csv_games.FORMAT.extensions and source.head.strip():
        headings = "moves; move; row and col; board and cell; or No., X and O"
        source.notes.add("headings", f"no headings were found ({headings}), so it is read as bare moves")
    return found
