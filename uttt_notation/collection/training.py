"""Turns a stream of games into training arrays, and says how it has read the bots' own evaluations."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..basics.text import shorten_text
from ..kernel.library import Array
from ..records.batch import BY_O, Batch, concatenate_batches, split_batches
from ..records.imposed_openings import IMPOSED_MOVES_NOTE, imposed_plies
from ..records.move_metrics import MoveMetrics
from ..records.training_data import training_arrays
from ..stats.score_scales import FOR_MOVER, FOR_X, GameScores, ScoreScale

_GAMES_PER_PIECE = 512
# The games are streamed, so a bot's scale is inferred from the first group of games that shows it in enough of them.
_GAMES_PER_GROUP = 2048
_GAMES_TO_SETTLE_A_SCALE = 10


@dataclass(frozen=True)
class TrainingExport:
    """How to export games for training. Raises UtttError for a wrong setting."""

    symmetries: bool  # whether each position is followed by its seven mirror images
    test_share: float
    eval_side: str | None  # FOR_X or FOR_MOVER for all the bots, or None to tell each bot's side from its results

    def __post_init__(self) -> None:
        if not 0 <= self.test_share <= 1:
            raise UtttError(f"the share for testing must be from 0 to 1, not {self.test_share}")
        if self.eval_side not in (FOR_X, FOR_MOVER, None):
            raise UtttError(f"the side of the evaluations must be {FOR_X} or {FOR_MOVER}, not {self.eval_side!r}")

    def arrays(self, batches: Iterable[Batch], notes: Notes) -> Iterator[dict[str, Array]]:
        """Yield the arrays of a few hundred games at a time. The games must not be recursive."""
        image_count = 8 if self.symmetries else 1
        eval_reader = _EvalReader(self.eval_side, notes)
        for group in _group_pieces(split_batches(batches, _GAMES_PER_PIECE // image_count)):
            games = concatenate_batches(group)
            if imposed_plies(games).any():
                notes.add("imposed", IMPOSED_MOVES_NOTE)
            piece_ends = np.cumsum([len(piece.squares) for piece in group])
            signs_by_piece = np.split(eval_reader.signs(games), piece_ends[:-1])
            for piece, signs in zip(group, signs_by_piece, strict=True):
                yield training_arrays(piece, signs, image_count, self.test_share)


def _group_pieces(pieces: Iterable[Batch]) -> Iterator[list[Batch]]:
    group: list[Batch] = []
    game_count = 0
    for piece in pieces:
        group.append(piece)
        game_count += len(piece)
        if game_count >= _GAMES_PER_GROUP:
            yield group
            group, game_count = [], 0
    if group:
        yield group


class _EvalReader:
    """Decides, for each bot, whether its `[%eval]` is for X or for the side that moves."""

    def __init__(self, stated_side: str | None, notes: Notes) -> None:
        self._stated_side = stated_side
        self._notes = notes
        self._settled_scales: dict[str, ScoreScale] = {}

    def signs(self, games: Batch) -> Array:
        """Return the factor that makes each ply's evaluation one for X, or NaN if that evaluation cannot be used."""
        signs = np.ones(len(games.squares))
        if not games["comments"].any():
            return signs
        metrics = MoveMetrics(games)
        evals = metrics.own_numbers("eval")
        if np.isnan(evals).all() and not np.isnan(metrics.own_scores).all():
            self._add_note(
                "the bots' scores are not used as values; to have them used, print eval=V with V from -1 to 1"
            )
        # Where a review has valued the move too, that value is used, and it is for X.
        plies = np.flatnonzero(~np.isnan(evals) & np.isnan(metrics.review_values))
        sides = games.events[plies] & BY_O
        players = games.player_codes(games.game_of_ply[plies], sides)
        scales = GameScores.from_scores(games, evals).scales()

        signs_by_player = np.ones((len(games.players.names), 2))
        for code in np.unique(players).tolist():
            name = games.players.names[code]
            scale = self._settled_scales.get(name, scales[name])
            if scale.side and scale.games >= _GAMES_TO_SETTLE_A_SCALE:
                self._settled_scales[name] = scale
            signs_by_player[code] = self._signs_as_x_and_o(name, scale, plays_o=bool(sides[players == code].any()))
        signs[plies] = signs_by_player[players, sides]
        return signs

    def _signs_as_x_and_o(self, name: str, scale: ScoreScale, plays_o: bool) -> tuple[float, float]:
        subject = "the evaluations of unnamed players" if name == "?" else f"{shorten_text(name)}'s evaluations"
        if scale.starts_at_zero:
            self._add_note(f"{subject} are never negative, even in lost games, so the results are used in their place")
            return np.nan, np.nan
        if scale.largest > 1:
            self._add_note(f"{subject} go beyond -1 to 1, so the results of those games are used in their place")
        elif plays_o and not self._stated_side:
            self._add_note(f"{subject} {_describe_side(scale)}")
        return (1, -1) if (self._stated_side or scale.side) == FOR_MOVER else (1, 1)

    def _add_note(self, message: str) -> None:
        self._notes.add(message, message)


def _describe_side(scale: ScoreScale) -> str:
    if scale.side is None:
        return "are taken to be for X, but the results do not confirm that; if they are not, use --eval-side mover"
    side = "X" if scale.side == FOR_X else "the side that moves"
    return f"are taken to be for {side}, because that fits the results; --eval-side overrides this"
