"""Validates games that were made or changed in Python, with the same referee as for games that are read from files."""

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


def result_if_valid(main: Variation, start: State, stated_results: Iterable[int] = ()) -> int | None:
    """Return a game's result, whether it is stated or decided on the board. Returns None if the game is invalid."""
    move_list = tree_to_move_list(main, notation_for_levels("grid", start.rules.levels))
    games = make_kernel_games([move_list], Syntax.MOVE_LIST, start.rules.bits)
    games.start_ufens = StringColumn.from_strings([to_ufen(start)])
    games.options["stated_results"] = sum({1 << result for result in stated_results})
    [verdict] = kernel.referee_games(games).verdicts
    return int(verdict["result"]) if verdict["status"] == Status.LEGAL else None


def trees_to_batch(trees: Sequence[GameTree]) -> Batch:
    """Return these games as a batch. Raises InvalidGame if one of them is not valid."""
    origins = [Origin(tree.file, range(tree.number, tree.number + 1)) for tree in trees]
    raw_batch = RawBatch.from_games([_to_raw_game(tree) for tree in trees])
    validation = ValidationResult(raw_batch, origins, ReadSettings())
    if validation.problems:
        raise validation.problems[0].to_exception()
    return validation.batch


def _to_raw_game(tree: GameTree) -> RawGame:
    tags = {**tree.tags, "Result": RESULTS[tree.result], "Variant": str(tree.rules)}
    if tree.has_position:
        tags["FEN"] = to_ufen(tree.start)
    else:
        tags["First"] = SIDES[tree.start.turn]
    tags["Notation"] = tree.notation
    return RawGame(list(tags), list(tags.values()), tree_to_move_list(tree.main, tree.move_notation))
