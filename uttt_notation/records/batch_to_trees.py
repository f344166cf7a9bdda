"""Turns the games of a Batch into GameTree objects, and replays a single game of one."""

from collections.abc import Iterator
from itertools import accumulate

from ..game.rules import rules_from_bits
from ..game.state import State
from ..kernel.reading import Syntax
from ..kernel.writing import MoveTextStyle
from ..notations.moves import notation_for_levels, writable_notation_name
from ..notations.numbering import NOTATIONS_BY_NUMBER
from ..notations.positions import parse_position
from .batch import Batch
from .game_tree import GameTree, MoveNode, Variation
from .move_resolution import resolve_tree
from .movetext_parser import parse_movetext


def start_state(batch: Batch, row: int) -> State:
    """Return the position that one game starts from."""
    rules = rules_from_bits(int(batch["rules"][row]))
    if batch.starts_empty[row]:
        return State(rules, int(batch["first"][row]))
    return parse_position(batch.arrow("start")[row].as_py()).to_state(rules)


def game_notation(batch: Batch, row: int) -> str:
    """Return the name of the notation to show one game in, which is normally the one that it was read in."""
    return writable_notation_name(NOTATIONS_BY_NUMBER[batch["notation"][row]].name)


def game_states(batch: Batch, row: int) -> list[State]:
    """Return one game's start position, followed by the position after each ply of its main line."""
    return list(accumulate(batch.game_squares(row), State.play, initial=start_state(batch, row)))


def batch_to_trees(batch: Batch) -> Iterator[GameTree]:
    """Yield each game as a tree. A game with annotations goes through the grammar, which is slow."""
    tags = batch.tag_table().as_dicts()
    movetexts = batch.move_texts(MoveTextStyle.NUMBERED)
    for row in range(len(batch)):
        start = start_state(batch, row)
        if batch.annotation_counts[row]:
            words = parse_movetext(movetexts.text(row), Syntax.UPGN).main
            main, _ = resolve_tree(words, notation_for_levels("grid", start.rules.levels))
        else:
            main = Variation([MoveNode(square) for square in batch.game_squares(row)])
        yield GameTree(
            main,
            start,
            has_position=not batch.starts_empty[row],
            result=int(batch["result"][row]),
            tags=tags[row],
            file=batch.files.text(row),
            number=int(batch["game"][row]),
            notation=game_notation(batch, row),
        )
