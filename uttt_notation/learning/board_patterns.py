"""Builds tables about the patterns of a small board: their mirror images, and hand-made features of each.

A *pattern* is a board's marks as a number in base 3, seen by the side to move. Patterns that play alike are in one
*class*, and the networks learn an embedding for each class.
"""

import numpy as np

from ..game.squares import LINE_MASKS, symmetries
from ..kernel.library import Array
from ..kernel.network import CLASS_COUNT, FREE_CHOICE, PATTERN_COUNT, pattern_classes

# The digits of a pattern.
_EMPTY, _MOVER, _OPPONENT = range(3)
_POWERS_OF_3 = 3 ** np.arange(9)

_CLASS_BY_PATTERN = pattern_classes().astype(np.int32)
# By pattern and cell, the digit.
_DIGITS = np.arange(PATTERN_COUNT)[:, None] // _POWERS_OF_3 % 3
# By line and cell, 1 if the cell lies on the line.
_LINE_CELLS = np.array(LINE_MASKS)[:, None] >> np.arange(9) & 1

# The first axis of these three tables is the symmetry.
# For each board (or cell) of the mirror image, the one of the original that it comes from.
MIRROR_SOURCES = np.argsort(symmetries(1))
# For each target, the target of the mirror image.
MIRRORED_TARGETS = np.array([[*images, FREE_CHOICE] for images in symmetries(1)], np.uint8)
# For each pattern, the class of its mirror image.
MIRRORED_CLASSES = np.array([_CLASS_BY_PATTERN[_DIGITS[:, sources] @ _POWERS_OF_3] for sources in MIRROR_SOURCES])


def _pattern_features() -> Array:
    """Return a table with one row per pattern and one column per feature."""
    # By pattern and line, how many marks the side has on that line.
    mover_counts = (_DIGITS == _MOVER) @ _LINE_CELLS.T
    opponent_counts = (_DIGITS == _OPPONENT) @ _LINE_CELLS.T
    is_won = (mover_counts == 3).any(axis=1)
    is_lost = (opponent_counts == 3).any(axis=1) & ~is_won
    is_undecided = ~(is_won | is_lost)[:, None]
    playable_cells = (_DIGITS == _EMPTY) & is_undecided
    features = [is_won, is_lost, playable_cells, playable_cells.any(axis=1), playable_cells.sum(axis=1) / 3]

    for side_counts, blocker_counts in ((mover_counts, opponent_counts), (opponent_counts, mover_counts)):
        open_lines = (blocker_counts == 0) & is_undecided  # those that the side can still complete
        features.append(open_lines.any(axis=1))
        # The open lines with no mark, one mark and two marks are described apart. Lines through a cell are counted only
        # up to a cap.
        for marks, cap in ((0, 2), (1, 2), (2, 1)):
            lines = open_lines & (side_counts == marks)
            lines_through_cell = np.minimum(lines @ _LINE_CELLS, cap) / cap
            features += [lines_through_cell * playable_cells, lines.any(axis=1), np.sqrt(lines.sum(axis=1))]
    return np.column_stack(features)


def _class_features() -> Array:
    """Return the mean features of the patterns in each class, shifted so that each feature averages 0."""
    features = _pattern_features()
    class_sizes = np.bincount(_CLASS_BY_PATTERN)
    means = np.zeros((CLASS_COUNT, features.shape[1]))
    np.add.at(means, _CLASS_BY_PATTERN, features / class_sizes[_CLASS_BY_PATTERN, None])
    centred: Array = means - means.mean(axis=0)
    return centred.astype(np.float32)


# For each class: which cells are empty, which would win the board, which lie on open lines, and so on. Part of each
# embedding is learned as a function of these, so a rare class learns from common classes that resemble it.
CLASS_FEATURES = _class_features()
