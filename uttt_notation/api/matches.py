"""The public functions that run bots: in a match, on test positions, and to tune their constants."""
# ruff: noqa: PT028 - the function `test` is public, and not one of pytest's tests

import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NoReturn

from ..basics.errors import UtttError
from ..basics.notes import Notes, warn_caller
from ..game.rules import Rules
from ..matches.answer_judge import DEFAULT_SOLVER_NODES
from ..matches.clocks import DEFAULT_MARGIN
from ..matches.match_file import MatchFile
from ..matches.player_adapters import Turn
from ..matches.position_tests import PositionTester, tasks_from_games
from ..matches.runner import MatchRunner
from ..matches.settings import MatchSettings, OpeningReader, PlayerSpec, PlaySettings, plan_match
from ..matches.spsa import Parameter
from ..matches.tuning import TuningRunner
from ..matches.tuning_plan import DEFAULT_GAMES, plan_tuning
from ..notations.moves import GRID
from ..notations.positions import to_ufen
from ..pipeline.writer import GameWriter, choose_format
from ..records.batch import Batch
from ..records.batch_to_trees import batch_to_trees
from .game import Game, batch_to_games
from .inputs import GameSource, PathLike, ReadOptions, open_collection
from .position import Position

if TYPE_CHECKING:
    import pandas as pd

MoveFunction = Callable[[Position], object]


def match(
    players: Mapping[str, str | MoveFunction],
    games: int | None = None,
    *,
    rules: str | None = None,
    move_time: int | None = None,
    clock: str | None = None,
    margin: int = DEFAULT_MARGIN,
    nodes: int | None = None,
    depth: int | None = None,
    options: Mapping[str, object] | None = None,
    openings: "GameSource | None" = None,
    sprt: tuple[float, float] | None = None,
    sprt_model: str = "logistic",
    gauntlet: bool = False,
    concurrency: int = 1,
    seed: int = 0,
    output: PathLike | None = None,
    resume: bool = False,
) -> list[Game]:
    """Play a match, and return its games. The keyword arguments are the flags of `uttt match`.

    `players` maps each name to a command, to the name of a built-in player, or to a function. The function is given a
    Position. It returns a move, or a move and a dict of values to record with it. `options` are those of UGI bots,
    as in {"Hash": 64, "new.Threads": 2}.

    A player that fails loses that game, and there is a ReadWarning. A function is never interrupted, so it cannot lose
    on time. Raises UtttError if the match cannot be played at all.

    >>> def first_legal(position):
    ...     return position.legal_moves[0], {"choices": len(position.legal_moves)}
    >>> games = uttt.match({"mine": first_legal, "search": "search-100"}, games=4)
    >>> [game.result for game in games], games[0].plies[0].figures["choices"]
    (['0-1', '1-0', '0-1', '1-0'], 81)
    """
    notes = Notes(warn_caller)
    play = PlaySettings(move_time, clock, margin, nodes, depth, options or {}, concurrency, seed)
    settings = MatchSettings(
        play=play,
        games=games,
        rules=rules,
        openings=_opening_setting(openings),
        sprt=sprt,
        sprt_model=sprt_model,
        gauntlet=gauntlet,
    )
    runner = MatchRunner(plan_match(_named_specs(players), settings, notes), settings, notes)
    _play_to_the_end(runner, output, resume, notes)
    return list(batch_to_games(runner.games()))


def test(
    players: Mapping[str, str | MoveFunction],
    positions: "GameSource",
    *,
    rules: str | None = None,
    move_time: int | None = None,
    clock: str | None = None,
    margin: int = DEFAULT_MARGIN,
    nodes: int | None = None,
    depth: int | None = None,
    options: Mapping[str, object] | None = None,
    solver_nodes: int = DEFAULT_SOLVER_NODES,
    concurrency: int = 1,
    seed: int = 0,
) -> "pd.DataFrame":
    """Ask each player for its move in the position after each game, and return a row for each answer.

    `players` is as for `match`, and the keyword arguments are the flags of `uttt test`. The columns are `player`,
    `number`, `position`, `move`, `outcome` and `reason`. The outcome is "solved", "failed", or "unreached" if the
    player could not be led to the position. Raises UtttError if a game is over.

    >>> game = next(uttt.read("sample_games/league.upgn"))
    >>> before_the_win = uttt.Game(game.moves[:-1])
    >>> uttt.test({"engine": "engine-1000"}, [before_the_win]).outcome.tolist()
    ['solved']
    """
    import pandas as pd

    play = PlaySettings(move_time, clock, margin, nodes, depth, options or {}, concurrency, seed)
    tester = PositionTester(_named_specs(players), play, Notes(warn_caller))
    batches = open_collection(positions, {"rules": rules} if rules else {}).batches()
    tasks = tasks_from_games((game for batch in batches for game in batch_to_trees(batch)), _refuse_game)
    rows = []
    for result in tester.run(tasks, solver_nodes):
        move = None if result.square is None else GRID.square_names[result.square]
        task = result.task
        rows.append((result.player, task.number, to_ufen(task.state), move, result.outcome, result.reason))
    return pd.DataFrame(rows, columns=["player", "number", "position", "move", "outcome", "reason"])


# Without this, pytest would take the function for a test in any file that imports it by name.
test.__dict__["__test__"] = False


def tune(
    player: str | Callable[..., object],
    parameters: Mapping[str, tuple[float, float, float]],
    games: int = DEFAULT_GAMES,
    *,
    rules: str | None = None,
    move_time: int | None = None,
    clock: str | None = None,
    margin: int = DEFAULT_MARGIN,
    nodes: int | None = None,
    depth: int | None = None,
    options: Mapping[str, object] | None = None,
    openings: "GameSource | None" = "balanced",
    concurrency: int = 1,
    seed: int = 0,
    output: PathLike | None = None,
    resume: bool = False,
) -> dict[str, Any]:
    """Tune a player's constants by SPSA, and return what `uttt tune --json` prints. The keywords are its flags.

    `parameters` maps each name to its start, lowest and highest value. If all three are integers, so is every value
    that is tried. `player` is a command with {NAME} where each value goes, or a function, which is given a Position and
    each value as a keyword argument. Raises UtttError if the tuning cannot be played.

    >>> result = uttt.tune("search-{playouts}", {"playouts": (2, 1, 60)}, games=100)
    >>> result["parameters"]["playouts"] > 20, result["low"] > 0
    (True, True)
    """
    from ..collection.tuning_result import tuning_result  # This loads pandas.

    notes = Notes(warn_caller)
    play = PlaySettings(move_time, clock, margin, nodes, depth, options or {}, concurrency, seed)
    settings = MatchSettings(play=play, games=games, rules=rules, openings=_opening_setting(openings))
    checked_parameters = [Parameter.from_numbers(name, numbers) for name, numbers in parameters.items()]
    runner = TuningRunner(plan_tuning(_player_spec(player), checked_parameters, settings, notes), settings, notes)
    _play_to_the_end(runner, output, resume, notes)
    return tuning_result(runner)


def _play_to_the_end(runner: MatchRunner, output: PathLike | None, resume: bool, notes: Notes) -> None:
    match_file = None
    if output:
        path = os.fspath(output)
        match_file = MatchFile(path, GameWriter(choose_format(None, path, "upgn"), None, notes))
    for _ in runner.play(match_file, resume):
        pass


def _refuse_game(problem: str) -> NoReturn:
    raise UtttError(problem)


def _named_specs(players: Mapping[str, str | MoveFunction]) -> list[tuple[str, PlayerSpec]]:
    return [(name, _player_spec(player)) for name, player in players.items()]


def _player_spec(player: str | Callable[..., object]) -> PlayerSpec:
    return partial(_call_with_position, player) if callable(player) else player


def _call_with_position(function: Callable[..., object], turn: Turn, /, **parameters: float) -> object:
    last_move = turn.squares[-1] if turn.squares else None
    return function(Position._from_state(turn.state, last_move), **parameters)


def _opening_setting(openings: "GameSource | None") -> Literal["balanced"] | OpeningReader | None:
    if openings is None:
        return None
    if isinstance(openings, str) and openings == "balanced":
        return "balanced"
    return partial(_read_openings, openings)


def _read_openings(source: GameSource, rules: Rules) -> Iterator[Batch]:
    options: ReadOptions = {"rules": str(rules)} if isinstance(source, str | os.PathLike) else {}
    return open_collection(source, options).batches()
