"""The public functions that use the engine: to solve and evaluate positions, review games, and generate games."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..basics.errors import UtttError, check_count
from ..basics.notes import Notes, warn_caller
from ..engine.adjudication import ADJUDICATION_EVALUATIONS, ADJUDICATION_NODES, adjudicate_game, needs_adjudication
from ..engine.balanced_openings import DEFAULT_PLIES
from ..engine.game_generation import generate_games, generate_openings
from ..engine.game_values import ReviewBudget
from ..engine.json_output import estimate_as_json, ranking_as_json, solution_as_json
from ..engine.position_values import DEFAULT_EVALUATIONS, MoveRanking, estimate_positions, rank_moves, solve_positions
from ..engine.puzzles import GRADES, check_grade, find_puzzle
from ..engine.review import GameReview
from ..game.rules import parse_rules
from ..game.state import State
from ..render.board_text import plain_text, styled_board_lines
from ..render.evaluation_text import evaluation_summary, format_move_table, square_labels
from ..stats.game_filter import parse_target_position
from .game import Game, batches_to_games, game_to_tree, tree_to_game
from .position import Position

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Solution:
    """What `solve` found. `value` is the result with best play, such as "1-0", and `best` is a move that achieves it.

    Both are None if the time ran out. `best` is also None if the game is over.
    """

    value: str | None
    best: str | None


@dataclass(frozen=True)
class MoveValue:
    """What `evaluate` found for one move.

    `value` is the result with best play if that was proved, and otherwise None. `eval` runs from -1 (O wins) to 1 (X
    wins). `line` is the expected continuation, starting with the move itself.

    >>> uttt.evaluate("e5", evaluations=1000).moves["d6"].line[0]
    'd6'
    """

    value: str | None
    eval: float
    line: list[str]


class Evaluation:
    """What `evaluate` found for a `position`. Printing it draws the board with each move's value on its square.

    `value` and `eval` are as in MoveValue. `moves` maps each legal move to its MoveValue, best first.

    >>> game = next(uttt.read("sample_games/league.upgn"))
    >>> evaluation = uttt.evaluate(game.position(len(game.moves) - 1))
    >>> evaluation.value, evaluation.eval
    ('0-1', -1.0)
    """

    def __init__(self, position: Position, ranking: MoveRanking) -> None:
        values = ranking_as_json(position._state, ranking)
        self._ranking = ranking
        self.position = position
        self.value: str | None = values["value"]
        self.eval: float = values["eval"]
        self.moves: dict[str, MoveValue] = {move: MoveValue(**fields) for move, fields in values["moves"].items()}

    def __repr__(self) -> str:
        state = self.position._state
        board = styled_board_lines(state, self.position._last, labels=square_labels(state, self._ranking))
        lines = [plain_text(board), evaluation_summary(state, self._ranking), *format_move_table(state, self._ranking)]
        return "\n".join(lines)


def solve(position: Position | str, *, seconds: float = 10, rules: str = "standard") -> Solution:
    """Try to prove the result of a position with best play, within `seconds`.

    `position` is a Position, or text: a position or the moves that lead to it. `rules` applies only to text.
    Raises UtttError for a position of the recursive game.

    >>> game = next(uttt.read("sample_games/league.upgn"))
    >>> uttt.solve(game.position(len(game.moves) - 1)).value
    '0-1'
    """
    state = _as_position(position, rules)._state
    [solution] = solve_positions([state], seconds)
    values = solution_as_json(state, solution)
    return Solution(values["value"], values["best"])


def evaluate(
    position: Position | str, *, seconds: float = 10, evaluations: int = DEFAULT_EVALUATIONS, rules: str = "standard"
) -> Evaluation:
    """Return the value and the expected continuation of every legal move in a position.

    `position` and `rules` are as for `solve`. The solver gets `seconds` to prove the moves' results. The moves that it
    cannot prove are estimated by a search, which looks at `evaluations` positions for all of them together.
    With `seconds=0` there are only estimates, apart from what that search proves by itself. Mirror images of a position
    get the same estimates. Raises UtttError for a position of the recursive game.

    >>> evaluation = uttt.evaluate("e5 d6", evaluations=10_000)
    >>> evaluation.value is None, len(evaluation.moves)
    (True, 9)
    """
    position = _as_position(position, rules)
    check_count("evaluations", evaluations)
    [ranking] = rank_moves([position._state], seconds, evaluations)
    return Evaluation(position, ranking)


def evaluate_positions(
    positions: Iterable[Position | str], *, evaluations: int = 10_000, rules: str = "standard"
) -> "pd.DataFrame":
    """Value many positions on all cores, and return a DataFrame with one row for each.

    `positions` may be a column of a DataFrame, whose index is then kept. Each of them, and `rules`, are as for `solve`.
    The search looks at `evaluations` positions for each, and the same arguments always give the same values. The
    columns `value` and `eval` are as in MoveValue, and `best` is the best move. Raises UtttError for a position that is
    impossible, or that belongs to the recursive game.

    >>> values = uttt.evaluate_positions(["e5 d6", "e5 f4"])
    >>> list(values), values["eval"].nunique()
    (['value', 'eval', 'best'], 1)
    """
    import pandas as pd

    if isinstance(positions, str | Position | pd.DataFrame):
        raise UtttError("evaluate_positions takes a list or one column of positions; for one position, use evaluate")
    check_count("evaluations", evaluations)

    def states() -> Iterator[State]:
        for number, position in enumerate(positions, 1):
            if not isinstance(position, str | Position):
                raise UtttError(f"position {number:,} is {position!r}, which is neither text nor a Position")
            try:
                yield _as_position(position, rules)._state
            except UtttError as error:
                raise UtttError(f"position {number:,}: {error}") from error

    rows = [estimate_as_json(estimate) for estimate in estimate_positions(states(), evaluations)]
    index = positions.index if isinstance(positions, pd.Series) else None
    return pd.DataFrame(rows, index, ["value", "eval", "best"]).astype({"eval": float})


def _as_position(position: Position | str, rules: str) -> Position:
    if not isinstance(position, str):
        return position
    target = parse_target_position(position)
    return Position._from_state(target.require_state(parse_rules(rules)), target.last_move)


def analyse(
    game: Game,
    *,
    nodes: int = ReviewBudget.nodes,
    simulations: int = ReviewBudget.simulations,
    seed: int = 0,
    evaluations: int | None = None,
) -> Game:
    """Review a game, and return it with annotations. The same arguments always give the same review.

    Each move gets an `[%eval]` comment. Each error also gets a glyph such as "?", a reason, and a better line.

    The solver may visit `nodes` positions in the whole game. The search may look at `evaluations` positions in the
    whole game; without that argument, it gets the equivalent of `simulations` for each ply. Raises UtttError for a
    recursive game.

    >>> game = uttt.analyse(next(uttt.read("sample_games/league.upgn")), nodes=10_000, simulations=100)
    >>> game.comments[len(game.moves)]
    ['[%eval 0-1] proved']
    """
    review = GameReview(game_to_tree(game), ReviewBudget(nodes, simulations, seed, evaluations))
    return tree_to_game(review.annotated_tree())


def adjudicate(game: Game, *, nodes: int = ADJUDICATION_NODES, evaluations: int = ADJUDICATION_EVALUATIONS) -> Game:
    """Give a result to a game that was stopped without one. Any other game is returned as it is.

    The solver may visit `nodes` positions to prove the result. Failing that, a search of `evaluations` positions
    estimates it, and a side that can expect 75% of the points wins. The game gets the Termination "adjudication", and a
    last comment that gives the basis of the verdict. Raises UtttError for a recursive game.

    >>> game = uttt.adjudicate(uttt.Game("e5 d6"), nodes=0, evaluations=1000)
    >>> game.result, game.tags["Termination"]
    ('1/2-1/2', 'adjudication')
    """
    tree = game_to_tree(game)
    return tree_to_game(adjudicate_game(tree, nodes, evaluations).game) if needs_adjudication(tree) else game


def puzzle(game: Game, *, nodes: int = ReviewBudget.nodes, win_in: int | None = None) -> Game | None:
    """Find a position with exactly one winning move in a game. Returns a game that plays from there to the win.

    `win_in` is the number of moves that the winner needs, from 1 to 6. By default the longest win is chosen, and it
    takes at least 2 moves. If the game has no such position, one that is a single unplayed move away is used. Returns
    None if the solver finds none within `nodes`.

    >>> puzzles = (uttt.puzzle(game, nodes=10_000) for game in uttt.generate(20))
    >>> next(filter(None, puzzles)).comments[1]
    ['the only winning move']
    """
    check_count("nodes", nodes)
    if win_in is not None:
        check_grade(win_in)
    grades = [win_in] if win_in else list(reversed(GRADES[1:]))
    tree = find_puzzle(game_to_tree(game), nodes, grades)
    return tree_to_game(tree) if tree else None


def generate(
    games: int, *, seed: int = 0, rules: str = "standard", players: Sequence[int | str] = ("random",), first: str = "X"
) -> Iterator[Game]:
    """Return an iterator of games between built-in players. The same arguments always give the same games.

    A player is "random", a number N for a tree search with N simulations per move, or "engine-N" for the engine with N
    evaluations per move. The players take turns to meet each other, from both sides.

    >>> [game.tags["X"] for game in uttt.generate(2, players=["random", 50])]
    ['random', 'search-50']
    """
    return batches_to_games(generate_games(games, seed, rules, players, first))


def suite(count: int, *, plies: int = DEFAULT_PLIES, rules: str = "standard", seed: int = 0) -> list[Game]:
    """Return random openings that add to neither side's advantage, for starting the games of a match.

    No two of them reach the same position or its mirror image. If there are fewer than `count`, a ReadWarning says so.

    >>> [len(game.moves) for game in uttt.suite(3, plies=5)]
    [5, 5, 5]
    """
    return list(batches_to_games(generate_openings(count, plies, rules, seed, Notes(warn_caller))))
