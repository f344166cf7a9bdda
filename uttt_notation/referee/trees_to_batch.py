"""Games that were made or changed in Python go to the same referee as those that were read."""

from collections.abc import Iterable, Sequence

from ..game.state import RESULTS, SIDES, State
from ..kernel import reading as kernel
from ..kernel.reading import Status, Syntax
from ..kernel.string_column import StringColumn
from ..notations.moves import notation_for_levels
from ..notations.positions import to_ufen
from ..records.batch import Batch
from ..records.game_tree import GameTree, Variation
from ..records.move_list import tree_to_move_list
from ..records.raw_games import RawBatch, RawGame
from .notation_detection import make_kernel_games
from .origins import Origin
from .read_settings import ReadSettings
from .validation_result import ValidationResult


def result_if_valid(main: Variation, start: State, claims: Iterable[int] = ()) -> int | None:
    """The result of a game, stated or on the board; None if the referee does not accept it."""
    entries = make_kernel_games(
        [tree_to_move_list(main, notation_for_levels("grid", start.rules.levels))], Syntax.MOVE_LIST, start.rules.bits
    )
    entries.starts = StringColumn.from_strings([to_ufen(start)])
    entries.options["claims"] = sum({1 << result for result in claims})
    [verdict] = kernel.referee(entries).verdicts
    return int(verdict["result"]) if verdict["status"] == Status.LEGAL else None


def trees_to_batch(records: Sequence[GameTree]) -> Batch:
    """Raises InvalidGame if one of them is not valid after all."""
    origins = [Origin(record.file, range(record.number, record.number + 1)) for record in records]
    judged = ValidationResult(RawBatch.from_games([_written(record) for record in records]), origins, ReadSettings())
    for problem in judged.problems:
        raise problem.to_exception()
    return judged.batch


def _written(record: GameTree) -> RawGame:
    start = {"FEN": to_ufen(record.start)} if record.has_position else {"First": SIDES[record.start.turn]}
    tags = {**record.tags, "Result": RESULTS[record.result], "Variant": str(record.rules), **start}
    tags["Notation"] = record.notation
    return RawGame(list(tags), list(tags.values()), tree_to_move_list(record.main, record.move_notation))
