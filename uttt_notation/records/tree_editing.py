"""Takes a game tree apart into its plies and variations, and adds annotations to it."""

from dataclasses import replace

from ..basics.errors import UtttError
from ..game.state import NO_RESULT, State
from .game_tree import PASS, GameTree, MoveNode, Variation, glyph_number


def group_by_ply(line: Variation) -> list[list[MoveNode]]:
    """Return a list for each ply: its move, followed by any lost turn that the move caused.

    A lost turn at the very start of the line belongs to no ply, and is left out.
    """
    plies: list[list[MoveNode]] = []
    for move in line.moves:
        if move.square != PASS:
            plies.append([move])
        elif plies:
            plies[-1].append(move)
    return plies


def variation_as_game(tree: GameTree, variation: Variation, start: State) -> GameTree:
    """Return one of a tree's variations as a game of its own, which begins at `start` and has no tags or result."""
    moves = [move for ply in group_by_ply(variation) for move in ply]
    return replace(
        tree,
        main=Variation(moves, variation.comments),
        start=start,
        has_position=tree.has_position or bool(start.decided),
        result=NO_RESULT,
        tags={},
    )


def check_ply(ply: int, game_length: int) -> None:
    """Raise UtttError unless a game of this many plies has a position after `ply` marks."""
    if not 0 <= ply <= game_length:
        raise UtttError(
            f"there is no ply {ply}: choose from 0 (the start) to {game_length} (the number of marks in the game)"
        )


def annotate(
    tree: GameTree, ply: int, comments: list[str], glyph: str | int | None, variation: Variation | None
) -> None:
    """Add comments, a glyph and a variation to one ply of the main line. Ply 0 is before the first move.

    Raises UtttError if there is no such ply or glyph.
    """
    moves = [move for move in tree.main.moves if move.square != PASS]
    check_ply(ply, len(moves))
    if ply == 0:
        if glyph is not None or variation:
            raise UtttError("ply 0 is before the first move, so it takes only a comment")
        tree.main.comments.extend(comments)
        return
    move = moves[ply - 1]
    move.comments.extend(comments)
    if glyph is not None:
        move.glyphs.append(glyph_number(str(glyph)))
    if variation:
        move.variations.append(variation)
