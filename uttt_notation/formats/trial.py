"""Tells the right reading of a file from wrong ones: under a wrong one, about one move in nine obeys the send rule."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..game.rules import Rules
from ..kernel import reading as kernel
from ..kernel.reading import Syntax
from ..notations.moves import is_move_in_any_notation, normalise_move_text
from ..notations.numbering import NOTATIONS_BY_NUMBER
from ..records.move_list import make_move_list
from ..referee.notation_detection import RECURSIVE_BIT, make_kernel_games
from .prose import is_move_shaped, words

# Some games, each as the words of its moves.
Reading = Sequence[Sequence[str]]
# Chance does not give a wrong reading this much weight.
_CONVINCING = 5


class Fit(NamedTuple):
    """How a reading does in the notation that suits it best. `steps` are the moves that follow another."""

    weight: int = 0  # the steps that are legal, less the others, the words that are no move, and repeated squares
    sends: int = 0  # the same with the send rule alone, which does not know of free choices
    steps: int = 0
    unread: int = 0

    @property
    def is_perfect(self) -> bool:
        return self.weight == self.steps > 0

    @property
    def is_convincing(self) -> bool:
        return self.weight >= max(_CONVINCING, self.steps / 3)


def fits_of(readings: Sequence[Reading], rules: Rules | None) -> list[Fit]:
    """All in one call to the kernel, which tries every notation and the recursive game."""
    owners = np.array([place for place, games in enumerate(readings) for game in games if game], np.intp)
    texts = [make_move_list(game) for games in readings for game in games if game]
    width = len(NOTATIONS_BY_NUMBER) + 1
    entries = make_kernel_games(texts, Syntax.MOVE_LIST)[np.repeat(np.arange(len(texts)), width)]
    entries.options["notation"] = np.tile(np.arange(width) % len(NOTATIONS_BY_NUMBER), len(texts))
    flat_rules = rules.bits & ~RECURSIVE_BIT if rules else 0
    entries.options["rules"] = np.tile([flat_rules] * len(NOTATIONS_BY_NUMBER) + [RECURSIVE_BIT], len(texts))
    found = kernel.score_notations(entries).reshape(-1, width)

    steps = np.maximum(found["words"] - 1, 0)
    against = steps + found["unread"] + found["repeats"]
    measures = 2 * (found["score"] + found["unread"]) - against, 2 * found["sends"] - against, steps, found["unread"]
    totals = np.zeros((len(readings), width, len(measures)), np.int64)
    np.add.at(totals, owners, np.stack(measures, axis=-1))
    best = totals[np.arange(len(readings)), totals[:, :, 0].argmax(axis=1)]
    return list(map(Fit._make, best.tolist()))


@lru_cache(8192)
def move_words(text: str) -> tuple[str, ...]:
    """The words of a cell or a line, as `fits_of` takes them."""
    return (
        (normalise_move_text(text),)
        if len(text) < 30 and is_move_in_any_notation(text)
        else tuple(map(normalise_move_text, words(text)))
    )


@lru_cache(8192)
def holds_moves(text: str) -> bool:
    found = move_words(text)
    return 2 * sum(is_move_in_any_notation(word) or (len(word) > 3 and is_move_shaped(word)) for word in found) > len(
        found
    )
