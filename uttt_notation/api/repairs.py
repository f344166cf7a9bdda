"""The public function that suggests repairs for invalid games."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from ..basics.errors import ReadError
from ..repairs.ranking import RepairCandidate, find_repairs
from .game import Game, tree_to_game
from .inputs import PathLike, ReadOptions, make_reporter, open_collection


@dataclass(frozen=True)
class Repair:
    """One way to make an invalid game valid.

    `edits` describes each change in words. `chance` is this repair's share of the likelihood of all that were found.
    `sure` is True if it is at least 20 times as likely as any other.
    """

    game: Game
    edits: tuple[str, ...]
    chance: float
    sure: bool


def repair(path: PathLike, **options: Unpack[ReadOptions]) -> dict[int, list[Repair]]:
    """Return the most likely repairs, best first, for each invalid game in one file. The keys are the games' numbers.

    Raises ReadError if the file cannot be read.

    >>> best = uttt.repair("sample_games/faulty/slips.upgn")[1][0]
    >>> best.edits, best.sure
    (('i6 should be e1 at move 7 (O)',), True)
    """
    if Path(path).is_dir():
        raise ReadError(f"{path}: repair takes one file, not a folder")
    reporter = make_reporter(options, leaves_problems_to_caller=True)
    collection = open_collection(os.fspath(path), options, reporter=reporter)
    repairs = {}
    for result in collection.validation_results(with_games=False):
        for problem in result.problems:
            repairs[problem.game] = [_make_repair(candidate) for candidate in find_repairs(problem)]
    return repairs


def _make_repair(candidate: RepairCandidate) -> Repair:
    edits = tuple(change.description for change in candidate.changes)
    return Repair(tree_to_game(candidate.tree), edits, candidate.chance, candidate.sure)
