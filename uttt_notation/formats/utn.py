"""UTN: UPGN in board-cell, with ½-½ for a draw and the start in a Position tag."""

from collections.abc import Iterable

from ..game.state import DRAW, RESULTS
from ..notations.positions import write_position
from ..record import Record
from ..replay.setup import all_tags
from . import upgn
from .base import EVERYTHING, Format, Target
from .export import movetext, tag_lines


def write(records: Iterable[Record], target: Target) -> None:
    for record in records:
        spelling = target.spelling(record, "board-cell")
        tags = all_tags(record, None if spelling.name == "board-cell" else spelling.name)
        result = tags["Result"] = "½-½" if record.result == DRAW else RESULTS[record.result]
        if "FEN" in tags and "Position" not in tags and not (record.rules.recursive or record.start.contested()):
            del tags["FEN"]
            tags["Position"] = write_position(record.start, "utn")
        target.write(f"{tag_lines(tags, target.notes)}\n{movetext(record.main, spelling, result)}\n\n")


FORMAT = Format(
    "utn",
    "as UPGN, in board-cell",
    '[X "Ada"] ... 1. 5-5 5-1 2. 1-5 *',
    (".utn",),
    lambda source: source.extension == ".utn" and upgn.has_tags(source),
    upgn.read,
    write,
    keeps=EVERYTHING,
    notation="board-cell",
)
