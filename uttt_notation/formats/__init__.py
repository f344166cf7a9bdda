"""The file formats. A format is one module with a `Format`, and one entry in FORMATS."""

import re
from functools import cache

from ..basics.errors import UtttError
from ..files.input_file import file_extension
from ..files.zip_archive import ZIP_MAGIC
from .bare_text import text
from .base import Format
from .boards import text_grids
from .json_games import writer as json_games
from .logs import codingame, openspiel, pattern, positions, riddles
from .numeric import arrays, npz
from .pgn import portable, ugn, upgn, utn
from .source import Source
from .tables import csv_games, parquet, ply_table, xlsx

# The first that claims a file reads it, and bare text takes what is left.
_BY_RECOGNITION = (
    parquet.FORMAT,
    npz.FORMAT,
    xlsx.FORMAT,
    pattern.FORMAT,
    codingame.FORMAT,
    json_games.JSON_LINES,
    json_games.JSON,
    csv_games.FORMAT,
    utn.FORMAT,
    ugn.FORMAT,
    openspiel.FORMAT,
    upgn.FORMAT,
    riddles.FORMAT,
    positions.FORMAT,
    text_grids.FORMAT,
    csv_games.UNHEADED,
    text.FORMAT,
)
_ONLY_WRITTEN = (portable.PGN, positions.LAST, ply_table.FORMAT, arrays.FORMAT)
FORMATS = {format.name: format for format in (*_BY_RECOGNITION, *_ONLY_WRITTEN)}
_NOT_GAMES = {
    ZIP_MAGIC: "a zip archive; unpack it first (an OpenDocument or Word file must be saved as .xlsx or text)",
    b"\xd0\xcf\x11\xe0": "an old Office file; save it as .xlsx or .csv",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"{\\rtf": "rich text; save it as plain text",
}
_CONTROL_CODE = re.compile(b"[\0-\x08]")


def get_format(name: str) -> Format:
    found = FORMATS.get(name.lower())
    if found is None:
        raise UtttError(f"unknown format {name!r}; the formats are {', '.join(sorted(FORMATS))}")
    return found


def format_for_file_name(name: str) -> Format | None:
    """The format that a file name's extension stands for."""
    return _format_for_extension(file_extension(name))


@cache
def _format_for_extension(extension: str) -> Format | None:
    return next((format for format in FORMATS.values() if extension in format.extensions), None)


def _refuse_other_files(source: Source) -> None:
    head = source.input.head
    if head.startswith(tuple(_NOT_GAMES)):
        kind = next(kind for magic, kind in _NOT_GAMES.items() if head.startswith(magic))
        raise source.error(f"this is not a file of games: it is {kind}")
    if _CONTROL_CODE.search(head, 0, 1000):
        text = head[:1000].decode("latin-1") if source.text.is_undecodable else source.head[:1000]
        if len(re.findall("[\0-\x08\ufffd]", text)) > 10:
            raise source.error("this is not a file of games: it is binary data")


def detect_format(source: Source) -> Format:
    """The format that the caller named, or else the one that the content shows. Raises ReadError for other files."""
    if source.options.format:
        return get_format(source.options.format)
    for format in _BY_RECOGNITION:
        if format.binary and format.recognise(source):
            return format
    _refuse_other_files(source)
    return next(format for format in _BY_RECOGNITION if not format.binary and format.recognise(source))
