"""Every error that a review has marked, as a row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.state import RESULTS, SIDES, next_move_number
from ..notations.moves import default_square_names
from ..notations.positions import to_ufen
from ..records.batch import Batch
from ..records.batch_to_trees import batch_to_trees
from ..records.eval_comments import parse_eval
from ..records.game_tree import PASS, GameTree, MoveNode
from ..records.review_comments import ERROR_COMMAND, ERROR_GLYPHS, NO_KIND, is_a_better_line
from .game_flow import PHASES, phase_of

_JUDGEMENTS = {glyph: judgement for judgement, glyph in ERROR_GLYPHS.items()}
_COLUMNS = (
    "file", "game", "ply", "player", "side", "phase", "position", "move", "better", "value_before", "value_after",
    "eval_before", "eval_after", "judgement", "turning_point", "kind", "why", "move_number",
)  # fmt: skip


@dataclass
class Mistakes:
    rows: list[dict[str, Any]]

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "Mistakes":
        return cls([row for record in batch_to_trees(batch.take(batch["has_tree"] > 0)) for row in _rows(record)])

    def add(self, other: "Mistakes") -> None:
        self.rows += other.rows

    def rename(self, names: Mapping[str, str]) -> None:
        for row in self.rows:
            row["player"] = names.get(row["player"], row["player"])

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=_COLUMNS)


def _rows(record: GameTree) -> Iterator[dict[str, Any]]:
    names = default_square_names(record.rules.levels)
    moves = [move for move in record.main.moves if move.square != PASS]
    states = record.positions()
    for ply, (state, move) in enumerate(zip(states, moves, strict=False), 1):
        better = next((line.moves[0] for line in move.variations if is_a_better_line(line)), None)
        judgement = next((_JUDGEMENTS[glyph] for glyph in move.glyphs if glyph in _JUDGEMENTS), None)
        if better is None or better.square == PASS or judgement is None:
            continue
        side = SIDES[state.turn]
        yield {
            "file": record.file,
            "game": record.number,
            "ply": ply,
            "player": record.tags.get(side) or "?",
            "side": side,
            "phase": PHASES[phase_of(np.array(ply), record.rules.levels)],
            "position": to_ufen(state),
            "move": names[move.square],
            "better": names[better.square],
            **_values(better, "before"),
            **_values(move, "after"),
            "judgement": judgement,
            **_reason(move),
            "move_number": next_move_number(states[:ply]),
        }


def _values(move: MoveNode, when: str) -> dict[str, Any]:
    result, value = parse_eval(move.comments) or (0, np.nan)
    return {f"value_{when}": RESULTS[result] if result else "", f"eval_{when}": value}


def _reason(move: MoveNode) -> dict[str, Any]:
    """A review from before there were reasons has none."""
    for comment in move.comments:
        if found := ERROR_COMMAND.match(comment):
            why = comment.partition(". ")[2]
            return {"turning_point": bool(found["turning"]), "kind": found["kind"], "why": why}
    return {"turning_point": False, "kind": NO_KIND, "why": ""}
