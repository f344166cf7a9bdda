"""Turns the annotations of one move into lines for people, with a review's `[%...]` commands put into words."""

from ..game.state import DRAW, SIDES, X_WINS
from ..records.eval_comments import is_engine_eval_comment, parse_eval
from ..records.game_tree import PASS, GameTree, MoveNode
from ..records.review_comments import is_a_better_line, is_from_a_review, strip_review_commands
from ..records.tree_editing import group_by_ply
from .text_format import expected_percent


def describe_annotations(tree: GameTree, ply: int, is_game_over: bool) -> list[str]:
    """Return a line for each comment after one ply of the main line, and for the better move that a review gives.

    Ply 0 is before the first move. `is_game_over` says whether this ply ended the game on the board. Comments that no
    review wrote are shown in braces, as they stand in the file.
    """
    if ply == 0:
        return [_describe_comment(comment) for comment in tree.main.comments]
    nodes = group_by_ply(tree.main)[ply - 1]
    comments = [comment for node in nodes for comment in node.comments]
    if is_game_over:
        # The value of a finished game would only repeat its result.
        comments = [comment for comment in comments if not is_engine_eval_comment(comment)]
    lines = [_describe_comment(comment) for comment in comments]
    if better_move := _find_better_move(nodes[0]):
        lines.append(f"A better move was {tree.move_notation.square_names[better_move.square]}.")
    return lines


def _describe_comment(comment: str) -> str:
    if is_engine_eval_comment(comment) and (evaluation := parse_eval([comment])):
        return _describe_evaluation(*evaluation)
    if is_from_a_review(comment) and (words := strip_review_commands(comment)):
        return words
    return f"{{{comment}}}"


def _describe_evaluation(proved_result: int, value_for_x: float) -> str:
    if proved_result == DRAW:
        return "With best play from here, the game is a draw (proved)."
    if proved_result:
        winner = SIDES[0] if proved_result == X_WINS else SIDES[1]
        return f"With best play from here, {winner} wins (proved)."
    return f"From here, X can expect {expected_percent(value_for_x)}% of the points (estimated)."


def _find_better_move(move: MoveNode) -> MoveNode | None:
    for line in move.variations:
        if is_a_better_line(line) and line.moves[0].square != PASS:
            return line.moves[0]
    return None
