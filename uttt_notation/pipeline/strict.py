"""Implements `validate --strict`, which flags a valid game if its text is not exactly what we would write."""

from collections.abc import Mapping

import numpy as np

from ..basics.notes import Note
from ..formats.pgn.strict import NOT_CANONICAL, first_difference
from ..formats.pgn.upgn import format_games_as_read
from ..records.raw_games import GameError
from ..referee.problems import Problem
from ..referee.validation_result import ValidationResult


def find_non_canonical_games(
    validation: ValidationResult, irregularities: Mapping[str, list[str]]
) -> tuple[list[Problem], list[Note]]:
    """Return a problem for each valid game whose text is not canonical, and a note for each file that is not UPGN.

    `irregularities` lists what is wrong with each file as a whole, such as its line ends. That is reported once, as
    the problem of the file's next valid game.
    """
    origins = validation.validator.origins
    batch = validation.batch
    canonical_texts = format_games_as_read(batch)
    unreported = dict(irregularities)
    errors_by_row: dict[int, GameError] = {}
    notes_by_file: dict[str, Note] = {}
    for row in np.flatnonzero(validation.is_valid[validation.kept]).tolist():
        game = int(validation.kept[row])
        origin = origins.items[origins.of_game[game]]
        raw_game = validation.validator.raw_batch.raw_game(game)
        if causes := unreported.pop(origin.file, None):
            errors_by_row[row] = GameError(NOT_CANONICAL, f"not canonical: {'; '.join(causes)}", raw_game.line)
        elif origin.format != "upgn":
            message = (
                f"only UPGN has a canonical form, so in {origin.format} --strict checks just the encoding "
                "and for text outside the games"
            )
            notes_by_file[origin.file] = Note(origin.file, "strict", message)
        elif error := first_difference(raw_game, canonical_texts.text(row)):
            errors_by_row[row] = error

    problems = validation.build_problems(validation.kept[list(errors_by_row)])
    for problem, (row, error) in zip(problems, errors_by_row.items(), strict=True):
        problem.error = error
        problem.stated_results = [int(batch["result"][row])]
        problem.plies = int(batch.plies[row])
        problem.finished = bool(batch.is_finished[row])
    return problems, list(notes_by_file.values())
