"""How a file of bare moves is arranged, told from whether its first lines follow from each other."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...kernel.library import Array
from ...kernel.reading import Syntax
from ...notations.moves import NOTATIONS, is_move_in_any_notation
from ...records.move_list import make_move_list
from ...referee.notation_detection import RECURSIVE_BIT, SAMPLE_WORDS, make_kernel_games, notation_scores
from ...referee.read_settings import ReadSettings
from ...referee.tag_names import tag_for_label
from ..prose import leading_number, looks_like_moves, words
from ..respelling import AS_WRITTEN, Respelling, respellings_for
from .lines import DOTTED, Kind, kind_of, undotted, without_label
from .reading import SAMPLE_LINES, bare_reading

_SIDE_LABEL = re.compile(r"(?m)^\s*[XOxo] ?:.*")


class Layout(NamedTuple):
    """A game a line, or else how many blank lines part two games."""

    game_a_line: bool = True
    gap: int = 1
    sides_named: bool = False  # "X: e5" is a move, not a player
    dotted: bool = False  # "5.3" or "5:3" is a move, not a move number and a digit
    games_numbered: bool = False  # "2." starts the second game, not the second move
    respelling: Respelling = AS_WRITTEN
    is_hopeless: bool = False


def layout_of(head: str, options: ReadSettings) -> Layout:
    lines = head.split("\n", 400)[:400]
    dotted = ("." in head or ":" in head) and is_dotted(lines)
    if dotted:
        lines = [undotted(line) for line in lines]
    layout = Layout(sides_named=":" in head and _has_sides_named(lines), dotted=dotted)
    if len(lines) > 8 or len(respellings_for(lines, options, has_dates=False)) > 1:
        bare = bare_reading(lines, options)
        lines = list(map(bare.respelling.change, lines))
        is_typed = any(
            leading_number(line) == 1 or tag_for_label(line.partition(":")[0]) for line in lines[:SAMPLE_LINES]
        )
        layout = layout._replace(
            respelling=bare.respelling, is_hopeless=bare.is_hopeless and not (is_typed or options.notation)
        )
    rows = _rows_of_moves(lines, layout.sides_named) if "\n" in head.strip() else {}
    if len(rows) < 2:
        return layout
    step = min(later - earlier for earlier, later in pairwise(rows))
    follows, longest = _continuity(rows, step)
    mostly_follow = 2 * sum(follows) > len(follows)
    if longest > 1 and not mostly_follow:
        numbers = [leading_number(lines[number]) for number in rows]
        is_once_a_line = all(not re.search(r"\s[0-9]+\.", lines[number].strip()) for number in rows)
        return layout._replace(games_numbered=longest > 4 and is_once_a_line and numbers[1] == 2)
    # In a double-spaced file, one blank line parts nothing. A few lines are too little to tell that by.
    return layout._replace(game_a_line=False, gap=step if len(follows) > 3 and mostly_follow else 1)


def is_dotted(lines: list[str]) -> bool:
    """Whether nearly every move is written like "5.3", with first digits that do not count up as move numbers do."""
    lines = [line[:1000] for line in lines]
    firsts = [int(match[1]) for match in DOTTED.finditer("\n".join(lines))]
    counting_up = sum(later == earlier + 1 for earlier, later in pairwise(firsts))
    if len(firsts) < 3 or 3 * counting_up >= 2 * len(firsts) - 2:
        return False
    played = [line for line in lines if DOTTED.search(line) or looks_like_moves(line)]
    return len(firsts) > 2 * sum(
        is_move_in_any_notation(word) for line in played for word in words(DOTTED.sub(" ", line))
    )


def _has_sides_named(lines: list[str]) -> bool:
    labelled = [line for line in lines if _SIDE_LABEL.match(line) and looks_like_moves(line)]
    return len(set(labelled)) > 2 and any(map(is_move_in_any_notation, words(labelled[-1])))


def _rows_of_moves(lines: list[str], sides_named: bool) -> dict[int, str]:
    """The first lines of moves by their numbers, each as a list of its words."""
    rows, size = {}, 0
    for number, line in enumerate(lines):
        if kind_of(line, sides_named) == Kind.MOVES and (found := words(without_label(line))):
            rows[number] = make_move_list(found)
            size += len(found)
            if size > SAMPLE_WORDS and len(rows) > 3:
                break
    return rows


def _continuity(rows: dict[int, str], step: int) -> tuple[list[bool], int]:
    """In the likeliest notation: whether each line goes on from the one `step` above, and the most moves in one."""
    texts = list(rows.values())
    above = np.array([place for place, (one, other) in enumerate(pairwise(rows)) if other - one == step])
    found = _in_every_notation(texts + [texts[place] + texts[place + 1] for place in above])
    alone, both = found[: len(texts)], found[len(texts) :]
    first, second = alone[above], alone[above + 1]
    is_sent = both["sends"] > first["sends"] + second["sends"]
    shared_squares = both["repeats"] - first["repeats"] - second["repeats"]
    follows = is_sent & (shared_squares <= second["words"] // 8)
    fit = (alone["sends"] - alone["unread"]).sum(axis=0) + follows.sum(axis=0)
    longest = alone["words"].max(axis=0)
    best = np.lexsort((longest, follows.sum(axis=0), fit))[-1]
    return follows[:, best].tolist(), int(longest[best])


def _in_every_notation(texts: list[str]) -> Array:
    """Surveys by text and notation, the recursive one last."""
    entries = make_kernel_games(texts, Syntax.MOVE_LIST)
    numbers = np.broadcast_to(np.arange(len(NOTATIONS) + 1) % len(NOTATIONS), (len(texts), len(NOTATIONS) + 1))
    return notation_scores(entries, numbers, rules=np.array([0] * len(NOTATIONS) + [RECURSIVE_BIT]))
