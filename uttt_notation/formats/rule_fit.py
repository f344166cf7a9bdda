"""Measures how well moves obey the rules, in order to choose between different readings of one file.

Under a wrong reading, only about one move in nine obeys the send rule. Under the right one, nearly all do.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..game.rules import Rules
from ..kernel import reading as kernel
from ..kernel.reading import Syntax
from ..notations.numbering import NOTATIONS_BY_NUMBER
from ..records.move_list import make_move_list
from ..referee.notation_detection import RECURSIVE_BIT, make_kernel_games

# The games that one reading of a file gives. Each game is the words of its moves.
Reading = Sequence[Sequence[str]]

# A wrong reading does not reach this score by chance.
_CONVINCING_SCORE = 5


class RuleFit(NamedTuple):
    """How well a reading obeys the rules, in the notation that suits it best."""

    # +1 for each legal step. -1 for each other step, each unreadable word and each square that is played twice.
    score: int = 0
    # The same, but a step counts as legal only if it obeys the send rule. Free choices are not recognised.
    send_score: int = 0
    # A step is a move that follows another, so the first move of a game is not one.
    steps: int = 0
    # The number of words that are not moves.
    unreadable: int = 0

    @property
    def is_perfect(self) -> bool:
        return self.score == self.steps > 0

    @property
    def is_convincing(self) -> bool:
        return self.score >= max(_CONVINCING_SCORE, self.steps / 3)


def measure_fits(readings: Sequence[Reading], rules: Rules | None) -> list[RuleFit]:
    """Return the fit of each reading. One call to the kernel tries every game in every notation."""
    reading_of_game = np.array([index for index, games in enumerate(readings) for game in games if game], np.intp)
    move_lists = [make_move_list(game) for games in readings for game in games if game]
    game_count = len(move_lists)

    # Each game is tried once per notation, and once more as a recursive game.
    notation_count = len(NOTATIONS_BY_NUMBER)
    trials_per_game = notation_count + 1
    ordinary_rules = rules.bits & ~RECURSIVE_BIT if rules else 0
    trials = make_kernel_games(move_lists, Syntax.MOVE_LIST)[np.repeat(np.arange(game_count), trials_per_game)]
    trials.options["notation"] = np.tile(np.arange(trials_per_game) % notation_count, game_count)
    trials.options["rules"] = np.tile([ordinary_rules] * notation_count + [RECURSIVE_BIT], game_count)
    counts = kernel.score_notations(trials).reshape(-1, trials_per_game)

    # Every step is first counted as -1, and each good step then gains 2.
    steps = np.maximum(counts["words"] - 1, 0)
    penalties = steps + counts["unknown_words"] + counts["repeats"]
    legal_steps = counts["score"] + counts["unknown_words"]
    measures = (2 * legal_steps - penalties, 2 * counts["sends"] - penalties, steps, counts["unknown_words"])

    totals = np.zeros((len(readings), trials_per_game, len(measures)), np.int64)
    np.add.at(totals, reading_of_game, np.stack(measures, axis=-1))
    best_trials = totals[:, :, 0].argmax(axis=1)
    return list(map(RuleFit._make, totals[np.arange(len(readings)), best_trials].tolist()))
