"""Builds the table `mistakes`, which has one row for each error that a review has marked in a game."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.state import NO_RESULT, RESULTS, SIDES, next_move_number
from ..notations.moves import default_square_names
from ..notations.positions import to_ufen
from ..records.batch import Batch
from ..records.batch_to_trees import batch_to_trees
from ..records.eval_comments import parse_eval
from ..records.game_tree import GameTree, MoveNode
from ..records.marked_errors import marked_errors
from ..records.review_comments import NO_KIND
from .game_flow import PHASES, phase_index

_COLUMNS = (
    "file", "game", "ply", "player", "side", "phase", "position", "move", "better", "value_before", "value_after",
    "eval_before", "eval_after", "judgement", "turning_point", "kind", "why", "move_number",
)  # fmt: skip


@dataclass
class Mistakes:
    """Accumulates the rows of the table."""

    rows: list[dict[str, Any]]

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "Mistakes":
        # A marked error has a variation, so only the games that are stored with a tree can contain one.
        trees = batch_to_trees(batch.take(batch["has_tree"] > 0))
        return cls([row for tree in trees for row in _find_mistakes(tree)])

    def add(self, other: "Mistakes") -> None:
        self.rows += other.rows

    def rename(self, names: Mapping[str, str]) -> None:
        for row in self.rows:
            row["player"] = names.get(row["player"], row["player"])

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=_COLUMNS)


def _find_mistakes(tree: GameTree) -> Iterator[dict[str, Any]]:
    """Yield a row for each marked error."""
    square_names = default_square_names(tree.rules.levels)
    states = tree.positions()
    for ply, error in marked_errors(tree).items():
        state = states[ply - 1]
        side = SIDES[state.turn]
        yield {
            "file": tree.file,
            "game": tree.number,
            "ply": ply,
            "player": tree.tags.get(side) or "?",
            "side": side,
            "phase": PHASES[phase_index(np.array(ply), tree.rules.levels)],
            "position": to_ufen(state),
            "move": square_names[error.move.square],
            "better": square_names[error.better.square],
            **_evaluation_columns(error.better, "before"),  # A position is worth as much as its best move.
            **_evaluation_columns(error.move, "after"),
            "judgement": error.judgement,
            "turning_point": error.is_turning_point,
            "kind": error.kind or NO_KIND,
            "why": error.why,
            "move_number": next_move_number(states[:ply]),
        }


def _evaluation_columns(move: MoveNode, suffix: str) -> dict[str, Any]:
    """Return the proved result and the numeric evaluation that the move's comments give."""
    result, evaluation = parse_eval(move.comments) or (NO_RESULT, np.nan)
    return {f"value_{suffix}": "" if result == NO_RESULT else RESULTS[result], f"eval_{suffix}": evaluation}
