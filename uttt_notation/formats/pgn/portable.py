"""Games as other people's programs need them: chess tools, and those that own UPGN, UTN and UGN."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...game.state import DRAW, NO_RESULT, O_WINS, RESULTS, X_WINS
from ...kernel.string_column import StringColumn
from ...kernel.writing import MoveTextStyle
from ...records.batch import WON_BOARD, Batch
from ...records.eval_comments import negate_evals
from ...records.tags import STANDARD_TAGS, TagTable
from ..base import EVERYTHING, Format, Write, WriteTarget
from . import tag_pairs, ugn, upgn, utn

_EXCHANGED = np.array([NO_RESULT, O_WINS, X_WINS, DRAW], np.uint8)


def _with_roster(tags: TagTable) -> TagTable:
    for name in STANDARD_TAGS:
        games = ~tags.has(name)
        tags.put(name, games, StringColumn.from_strings(["?"] * int(games.sum())))
    tags.sort_canonically()
    return tags


def _write_pgn(batches: Iterable[Batch], target: WriteTarget) -> None:
    notation = target.notation or "grid"
    for batch in batches:
        tags = _with_roster(batch.all_tags(notation, "grid"))
        o_starts = tags.has("First")
        if o_starts.any():
            target.notes.add("exchanged", "White starts, so games that O started have their sides and result exchanged")
        results = StringColumn.from_strings(RESULTS)[np.where(o_starts, _EXCHANGED[batch["result"]], batch["result"])]
        x, o = tags.column("X"), tags.column("O")
        everywhere = np.ones(len(batch), bool)
        tags.put("X", o_starts, o[o_starts])
        tags.put("O", o_starts, x[o_starts])
        tags.put("Result", everywhere, results)
        tags.keep_rows(~np.isin(tags.codes, [tags.name_code(name) for name in ("First", "White", "Black")]))
        tags.rename("X", "White", everywhere)
        tags.rename("O", "Black", everywhere)
        moves = batch.move_texts(MoveTextStyle.NUMBERED, notation, results)
        moves = moves.map_where(negate_evals, o_starts & (batch.annotation_counts > 0))
        target.write(StringColumn.join_columns(tag_pairs.tag_lines(tags, target.notes), "\n", moves, "\n\n"))


def _write_upgn(batches: Iterable[Batch], target: WriteTarget) -> None:
    for batch in batches:
        moves = batch.without_annotations().move_texts(MoveTextStyle.NUMBERED, "grid", batch.tag_values("Result")[0])
        tags = tag_pairs.tag_lines(_with_roster(batch.all_tags()), target.notes)
        target.write(StringColumn.join_columns(tags, "\n", moves.map_where(str.upper, batch.plies > 0), "\n\n"))


def _write_utn(batches: Iterable[Batch], target: WriteTarget) -> None:
    for batch in batches:
        results = StringColumn.from_strings(["", *utn.RESULTS[1:]])[batch["result"]]
        tags = utn.tags_of(batch, "board-cell")
        tags.keep_rows((tags.codes != tags.name_code("Result")) | (batch["result"][tags.game_of_row] > 0))
        if (is_quoting := tags.values.contains_any('"\\')).any():
            target.notes.add("quotes", "portable utn cannot hold \" or \\ in a tag, so they are written as ' and /")
            tags.values = tags.values.map_where(lambda text: text.replace('"', "'").replace("\\", "/"), is_quoting)
        moves = batch.without_annotations().move_texts(MoveTextStyle.NUMBERED, "board-cell", results)
        target.write(StringColumn.join_columns(tag_pairs.tag_lines(tags, target.notes), "\n", moves, "\n"))


def _write_ugn(batches: Iterable[Batch], target: WriteTarget) -> None:
    for batch in batches:
        tags = ugn.tags_of(batch, "letter-digit")
        tags.values = tags.values.map_where(_with_hyphens, tags.codes == tags.name_code("Date"))
        wins_board = batch.is_finished & (np.append(0, batch.events)[batch.offsets[1:]] & WON_BOARD > 0)
        suffixes = StringColumn.join_columns(
            StringColumn.from_strings(["", "!"])[wins_board.view(np.uint8)], ugn.endings_of(batch)
        )
        target.write(ugn.game_texts(batch, tags, "letter-digit", suffixes, target))


def _with_hyphens(date: str) -> str:
    return date.replace(".", "-") if re.fullmatch(r"\d{4}\.\d\d\.\d\d", date) else date


PGN = Format(
    "pgn",
    "as UPGN with White and Black, for chess tools; read as upgn",
    '[White "Ada"] ... 1. e5 d6 2. b8 *',
    write=_write_pgn,
    keeps=EVERYTHING,
)


def _portable(format: Format, write: Write, holds_one_game: bool, *more: str) -> Format:
    """Those programs know no tags for other rules or starters, and would referee such a game wrongly."""
    return replace(
        format,
        name=f"portable {format.name}",
        write=write,
        keeps=frozenset({"tags", "result", *more}),
        essential=("rules", "first", "position"),
        partly_kept={"rules": "a variant", "first": "that O started"},
        has_fixed_notation=True,
        one_game_per_file=holds_one_game,
    )


PORTABLE = {
    "pgn": PGN,
    "upgn": _portable(upgn.FORMAT, _write_upgn, False),
    "utn": _portable(utn.FORMAT, _write_utn, True, "position"),
    "ugn": _portable(ugn.FORMAT, _write_ugn, True),
}
