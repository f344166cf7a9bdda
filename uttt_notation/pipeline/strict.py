"""`validate --strict`: a valid game is flagged if its text is not what an export would write."""

from collections.abc import Mapping

import numpy as np

from ..basics.notes import Note
from ..formats.pgn.strict import CODE, difference
from ..formats.pgn.upgn import game_texts_as_read
from ..records.written import Fault
from ..referee.judge import Judged
from ..referee.problems import Problem


def uncanonical(judged: Judged, oddities: Mapping[str, list[str]]) -> tuple[list[Problem], list[Note]]:
    """What is odd about a file as a whole is laid at its next valid game."""
    origins, batch = judged.hearing.origins, judged.batch
    untold, texts = dict(oddities), game_texts_as_read(batch)
    rows, faults, notes = [], [], {}
    for row in np.flatnonzero(judged.is_valid[judged.kept]).tolist():
        game = int(judged.kept[row])
        origin, written = origins.each[origins.of_game[game]], judged.hearing.pile.written(game)
        fault = None
        if causes := untold.pop(origin.file, None):
            fault = Fault(CODE, f"not canonical: {'; '.join(causes)}", written.line)
        elif origin.format == "upgn":
            fault = difference(written, texts.text(row))
        else:
            message = f"only UPGN has a canonical form, so {origin.format} is checked for mess alone"
            notes[origin.file] = Note(origin.file, "strict", message)
        if fault:
            rows.append(row)
            faults.append(fault)

    problems = judged.problems_of(judged.kept[rows])
    for problem, row, fault in zip(problems, rows, faults, strict=True):
        problem.fault, problem.claims = fault, [int(batch["result"][row])]
        problem.plies, problem.finished = int(batch.plies[row]), bool(batch.finished[row])
    return problems, list(notes.values())
