"""The public function that plays a match between bots."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Literal

from ..basics.notes import Notes, warn_caller
from ..game.rules import Rules
from ..matches.clocks import DEFAULT_MARGIN
from ..matches.match_file import MatchFile
from ..matches.player_adapters import Turn
from ..matches.runner import MatchRunner
from ..matches.settings import MatchSettings, OpeningReader, PlayerSpec
from ..pipeline.writer import GameWriter, choose_format
from ..records.batch import Batch
from .game import Game, batch_to_games
from .inputs import GameSource, PathLike, ReadOptions, open_collection
from .position import Position

MoveFunction = Callable[[Position], object]


def match(
    players: Mapping[str, str | MoveFunction],
    games: int | None = None,
    *,
    rules: str | None = None,
    move_time: int | None = None,
    clock: str | None = None,
    margin: int = DEFAULT_MARGIN,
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
    Position. It returns a move, or a move and a dict of values to record with it.

    A player that fails loses that game, and there is a ReadWarning. A function is never interrupted, so it cannot lose
    on time. Raises UtttError if the match cannot be played at all.

    >>> def first_legal(position):
    ...     return position.legal_moves[0], {"choices": len(position.legal_moves)}
    >>> games = uttt.match({"mine": first_legal, "search": "search-100"}, games=4)
    >>> [game.result for game in games], games[0].plies[0].figures["choices"]
    (['0-1', '1-0', '0-1', '1-0'], 81)
    """
    notes = Notes(warn_caller)
    settings = MatchSettings(
        games=games,
        rules=rules,
        move_time=move_time,
        clock=clock,
        margin=margin,
        openings=_opening_setting(openings),
        sprt=sprt,
        sprt_model=sprt_model,
        gauntlet=gauntlet,
        concurrency=concurrency,
        seed=seed,
    )
    runner = MatchRunner([(name, _player_spec(player)) for name, player in players.items()], settings, notes)
    match_file = None
    if output:
        path = os.fspath(output)
        match_file = MatchFile(path, GameWriter(choose_format(None, path, "upgn"), None, notes))
    for _ in runner.play(match_file, resume):
        pass
    return list(batch_to_games(runner.games()))


def _player_spec(player: str | MoveFunction) -> PlayerSpec:
    return partial(_call_with_position, player) if callable(player) else player


def _call_with_position(function: MoveFunction, turn: Turn) -> object:
    last_move = turn.squares[-1] if turn.squares else None
    return function(Position._from_state(turn.state, last_move))


def _opening_setting(openings: "GameSource | None") -> Literal["balanced"] | OpeningReader | None:
    if openings is None:
        return None
    if isinstance(openings, str) and openings == "balanced":
        return "balanced"
    return partial(_read_openings, openings)


def _read_openings(source: GameSource, rules: Rules) -> Iterator[Batch]:
    options: ReadOptions = {"rules": str(rules)} if isinstance(source, str | os.PathLike) else {}
    return open_collection(source, options).batches()
