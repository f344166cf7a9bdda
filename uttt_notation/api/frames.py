"""The public functions that return games as raw data: DataFrames of games, plies or verdicts, and training arrays."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, Unpack

import pandas as pd
import pyarrow as pa

from ..basics.notes import Notes, warn_caller
from ..collection.training import TrainingExport
from ..formats.numeric.training import training_format
from ..kernel.library import Array
from ..kernel.writing import MoveTextStyle
from ..pipeline.dataframe_input import ANNOTATED_MOVES, NON_TAG_COLUMNS
from ..pipeline.verdicts import verdict_rows
from ..pipeline.writer import GameWriter
from ..records import arrow
from ..records.batch import Batch, concatenate_batches
from ..records.metric_columns import EMPTY_COLUMN, eval_columns, metric_columns
from ..records.ply_table import extra_ply_columns, ply_table
from ..stats.numeric_tags import NumericTags, convert_numeric_tags
from .inputs import GameSource, ReadOptions, make_reporter, open_collection, parse_options

_MAX_METRIC_COLUMNS = 100
# With these pandas types, a column can have missing values without turning into floats.
_NULLABLE_TYPES = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
# These columns of `plies()` never have a missing value, so they keep NumPy's types.
_PLAIN_PLY_TYPES = {"game": "int64", "won_board": "bool", "drew_board": "bool", "sent_to_closed": "bool"}
_VERDICT_COLUMNS = ["file", "game", "valid", "rules", "notation", "plies", "result", "finished"]
_ERROR_COLUMNS = ["code", "message", "ply", "line", "column", "legal_under"]


def games(source: GameSource, *, numbers: NumericTags = False, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Return a DataFrame with one row per game and a column for each tag.

    Any selection of its rows can be passed to the functions that take games. Tags are text. `numbers` names the tags to
    convert to numbers, or is True to convert all that contain nothing else.

    >>> games = uttt.games("sample_games/league.upgn")
    >>> len(games), len(games[games.X == "random"])
    (600, 120)
    >>> int(uttt.games("sample_games/league.upgn", numbers=True).Round.max())
    600
    """
    tables = [_game_table(batch) for batch in open_collection(source, options).batches()]
    if not tables:
        tables.append(_game_table(concatenate_batches([])))
    frame: pd.DataFrame = pa.concat_tables(tables, promote_options="default").to_pandas()
    if ANNOTATED_MOVES in frame:
        # This long column goes last, also after the tags that only later batches have.
        frame[ANNOTATED_MOVES] = frame.pop(ANNOTATED_MOVES)
    tags = [name for name in frame.columns if name not in NON_TAG_COLUMNS]
    return convert_numeric_tags(frame, tags, numbers)


def _game_table(batch: Batch) -> Any:
    """Return the rows of `games()` for one batch, as an Arrow table."""
    is_annotated = batch.annotation_counts > 0
    columns = {
        "file": arrow.from_strings(batch.files),
        "game": batch["game"],
        "X": batch.tag("X", None),
        "O": batch.tag("O", None),
        "result": batch.tag("Result"),
        "rules": batch.tag("Variant"),
        "first": batch.tag("First"),
        "plies": batch.plies,
        "finished": batch.is_finished,
        "annotated": is_annotated,
        "moves": arrow.from_strings(batch.move_texts(MoveTextStyle.SPACED)),
    }
    if not batch.starts_empty.all():
        columns["FEN"] = batch.arrow("start")
    for name in batch.tag_table().names:
        columns[f"tag:{name}" if name in NON_TAG_COLUMNS else name] = batch.tag(name, None)
    if is_annotated.any():
        movetexts = batch.move_texts(MoveTextStyle.NUMBERED).where(is_annotated)
        columns[ANNOTATED_MOVES] = arrow.from_strings(movetexts, is_annotated)
    return pa.table(columns)


def plies(source: GameSource, *, positions: bool = False, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Return a DataFrame with one row per ply, and a column for each `[%name value]` in the comments.

    `file` and `game` match those of `games()`. `player` made the move, and scored `points` in that game. `eval` is the
    evaluation for X after the move, and `value` is the result with best play if that has been proved.

    With `positions`, there are two more columns: the `position` before the move, and a `key` that is the same for all
    its mirror images.

    >>> uttt.plies(uttt.Game("e5 {[%depth 9]} d6?"))[["ply", "side", "move", "board", "cell", "depth"]]
       ply side move  board  cell  depth
    0    1    X   e5      4     4      9
    1    2    O   d6      4     0   <NA>
    """
    # The empty batch supplies the columns if there are no games.
    batches = chain(open_collection(source, options).batches(), [concatenate_batches([])])
    table = pa.concat_tables(_ply_table(batch, positions) for batch in batches)
    frame: pd.DataFrame = _add_metric_columns(table).to_pandas(types_mapper=_NULLABLE_TYPES.get)
    return frame.astype(_PLAIN_PLY_TYPES)


def _ply_table(batch: Batch, positions: bool) -> Any:
    table = ply_table(batch).add_column(0, "file", arrow.from_strings(batch.files[batch.game_of_ply]))
    for name, column in extra_ply_columns(batch, positions).items():
        table = table.append_column(name, pa.array(column))
    return table


def _add_metric_columns(table: Any) -> Any:
    """Return an Arrow table of plies with a column added for each `[%name value]` in its comments."""
    metrics = metric_columns(table["comment"].cast(pa.large_string()).combine_chunks())
    proved_results, evaluations = eval_columns(metrics.pop("eval", EMPTY_COLUMN), len(table))
    table = table.append_column("value", proved_results).append_column("eval", evaluations)
    if len(metrics) > _MAX_METRIC_COLUMNS:
        warn_caller(
            f"the comments name {len(metrics):,} values, and only the first {_MAX_METRIC_COLUMNS} get columns; "
            "the column `comment` has them all"
        )
    reserved_names = {*table.column_names, "position", "key"}
    for name, metric in islice(metrics.items(), _MAX_METRIC_COLUMNS):
        column_name = f"figure:{name}" if name in reserved_names else name
        table = table.append_column(column_name, metric.with_inferred_type().to_dense(len(table)))
    return table


def validate(source: GameSource, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Return a DataFrame with one row per game, valid or not. For an invalid game it says what is wrong, and where.

    An invalid game does not raise. A file that cannot be read raises ReadError.

    >>> uttt.validate("sample_games/faulty/unclosed-comment.upgn")[["game", "valid", "line"]]
       game  valid  line
    0     1  False     7
    1     2   True  <NA>
    """
    options["on_illegal"] = "skip"
    settings = replace(parse_options(options), mentions_rare_notations=True)
    reporter = make_reporter(options, leaves_problems_to_caller=True)
    collection = open_collection(source, options, reporter=reporter, settings=settings)
    rows = []
    for result in collection.validation_results(with_games=True):
        rows += [row | (row["error"] or {}) for row in verdict_rows(result)]
    frame = pd.DataFrame(rows, columns=_VERDICT_COLUMNS + _ERROR_COLUMNS)
    return frame.astype({"ply": "Int64", "line": "Int64", "column": "Int64"})


def training_data(
    source: GameSource,
    *,
    symmetries: bool = False,
    test: float = 0.1,
    eval_side: str | None = None,
    **options: Unpack[ReadOptions],
) -> Iterator[dict[str, Array]]:
    """Return an iterator of inputs and targets for training a network, with one row for the position before each move.

    Each item is a dict of NumPy arrays with about 30,000 rows. With `symmetries`, every position appears in all eight
    mirror images. The array `is_test` marks the share `test` of the positions, and never separates a position from its
    mirror images. Moves that a match imposed as an opening are left out.

    `eval_side` says whether the bots' own `[%eval]` comments are for "X" or for the "mover". By default, each bot's
    side is told from its results, and a warning says what was chosen.

    >>> arrays = next(uttt.training_data(uttt.Game("e5 d6", result="0-1"), symmetries=True))
    >>> arrays["planes"].shape, arrays["value_target"][::8].tolist()
    ((16, 6, 9, 9), [-1.0, 1.0])
    """
    notes = Notes(warn_caller)
    make_arrays = partial(TrainingExport(symmetries, test, eval_side).arrays, notes=notes)
    # The writer is only used to leave out, with a warning, the games that training data cannot represent.
    writer = GameWriter(training_format(make_arrays), None, notes)
    batches = map(writer.filter_writable, open_collection(source, options).batches())
    return make_arrays(filter(len, batches))
