"""Defines the skills that the coach measures, each with a test for the moves that break it and the words for a pupil.

The tests use only the rules. Breaking a skill is often right, so the engine decides whether such a move was an error.
"""

from collections.abc import Callable
from typing import NamedTuple

from ..engine.move_facts import move_facts
from ..game.state import State
from ..kernel.move_facts import MoveFacts


class Skill(NamedTuple):
    """Something that a player can do well or badly."""

    kind: str  # the review's name for the error, such as "gave-board"
    breaks_it: Callable[[MoveFacts], bool]  # says whether a move with these facts breaks the skill
    weakness: str  # the heading for a player who often makes the error
    strength: str  # the heading for one who seldom does
    example: str  # a sentence about one error, with the fields {played} and {better}
    tip: str

    def is_broken_by(self, state: State, square: int) -> bool:
        return self.breaks_it(move_facts(state)[square])


SKILLS = (
    Skill(
        "missed-win",
        lambda move: not move.wins_game,
        weakness="Missing a win in one move",
        strength="You finish the game when you can",
        example="You played {played}, but {better} would have won the game at once.",
        tip="When you have two boards in a line, look at the third one before every move.",
    ),
    Skill(
        "allowed-win",
        lambda move: move.allows_win,
        weakness="Allowing a win in one move",
        strength="You see when your opponent is about to win",
        example="After {played}, your opponent could win the game at once. After {better}, they could not.",
        tip="Find the board that would win the game for your opponent. Do not send them there, or to a finished board.",
    ),
    Skill(
        "missed-extra-move",
        lambda move: not move.keeps_turn,
        weakness="Missing an extra move",
        strength="You use your extra moves",
        example="You played {played}, but after {better} you would have played again.",
        tip="Look first at the squares that point to a finished board, because they let you play again.",
    ),
    Skill(
        "free-choice",
        lambda move: move.gives_free_choice,
        weakness="Giving a free choice",
        strength="You are careful with free choices",
        example="After {played}, your opponent could choose any open board. After {better}, they could not.",
        tip="Before you move, find the squares that point to a finished board. Play one only for a good reason.",
    ),
    Skill(
        "gave-board",
        lambda move: move.allows_board,
        weakness="Giving a board away",
        strength="You seldom give a board away",
        example="After {played}, your opponent could take a board. After {better}, they could not.",
        tip="Put a finger on the board that your move sends your opponent to. Do they have two in a row there?",
    ),
    Skill(
        "missed-board",
        lambda move: not move.takes_board,
        weakness="Not taking a board",
        strength="You take the boards that matter",
        example="You played {played}, but {better} would have taken a board.",
        tip="Start each turn by looking for your own two in a row. If you can take the board, check that move first.",
    ),
    Skill(
        "hasty-board",
        lambda move: move.takes_board,
        weakness="Taking a board too soon",
        strength="You know when a board can wait",
        example="You took a board with {played}, but it was better to wait and play {better}.",
        tip="Before you take a board, look where that move sends your opponent. The board may cost more than it gains.",
    ),
    Skill(
        "missed-block",
        lambda move: not move.blocks_threat,
        weakness="Not blocking two in a row",
        strength="You block when it matters",
        example="You played {played}, but {better} would have blocked your opponent's two in a row.",
        tip="When you are sent to a board, look for your opponent's two in a row there. Check the block first.",
    ),
    Skill(
        "allowed-block",
        lambda move: move.allows_block,
        weakness="Letting your two in a row be blocked",
        strength="You protect your two in a row",
        example="After {played}, your opponent could block your two in a row. After {better}, they could not.",
        tip="When you have two in a row in a board, keep your opponent out of it until you can finish the line.",
    ),
    Skill(
        "allowed-threat",
        lambda move: move.allows_threat,
        weakness="Allowing two in a row",
        strength="You keep your opponent from building lines",
        example="After {played}, your opponent could make two in a row. After {better}, they could not.",
        tip="Try to send your opponent to a board where they have no mark yet, or where their lines are blocked.",
    ),
)
