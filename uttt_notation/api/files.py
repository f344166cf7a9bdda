"""The public functions that read, select and write games."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Unpack

from ..basics.notes import Notes, warn_caller
from ..collection.collection import Collection
from ..collection.inputs import ChunkInput
from ..collection.reporters import RaisingReporter
from ..files.output_file import check_not_an_input
from ..formats.source import Source, text_input
from ..pipeline.chunks import source_chunks
from ..pipeline.writer import GameWriter, choose_format
from ..stats.game_filter import GameFilter
from .game import Game, batch_to_games, batches_to_games
from .inputs import GameSource, PathLike, ReadOptions, make_reporter, open_collection, parse_options


def read(source: GameSource, **options: Unpack[ReadOptions]) -> Iterator[Game]:
    """Return an iterator over the games in files or folders of any format, or in the rows of a `games()` frame.

    The iterator raises InvalidGame when it reaches an invalid game, unless `on_illegal` says otherwise. It raises
    ReadError for a file that cannot be read.

    >>> next(uttt.read("sample_games/league.upgn")).tags["X"]
    'random'
    >>> len(list(uttt.read("sample_games/faulty/unclosed-comment.upgn", on_illegal="skip")))
    1
    """
    reporter = make_reporter(options, leaves_problems_to_caller=True)
    return _iterate_games(open_collection(source, options, reporter=reporter), reporter)


def loads(text: str, **options: Unpack[ReadOptions]) -> list[Game]:
    """Return the games in a string, which may be in any text format. It raises the same errors as `read`.

    >>> [game.moves for game in uttt.loads('{"moves": ["e5", "d6", "b8", "e4"]}')]
    [['e5', 'd6', 'b8', 'e4']]
    """
    settings = parse_options(options)
    reporter = make_reporter(options, leaves_problems_to_caller=True)
    chunks = source_chunks(Source(text_input(text), replace(settings, encoding="utf-8")))
    collection = Collection(ChunkInput(chunks, settings), reporter, aliases=settings.aliases)
    return list(_iterate_games(collection, reporter))


def _iterate_games(collection: Collection, reporter: RaisingReporter) -> Iterator[Game]:
    """Yield the games in order. An invalid game is reported only after all the games before it have been yielded."""
    for result in collection.validation_results(with_games=True):
        games = batch_to_games(result.value) if result.value else iter(())
        games_yielded = 0
        for problem in result.problems:
            yield from islice(games, problem.row - games_yielded)
            games_yielded = problem.row
            reporter.report_problem(problem)
        yield from games


def select(
    source: GameSource,
    *,
    player: str | Sequence[str] | None = None,
    side: str | None = None,
    result: str | None = None,
    since: str | None = None,
    until: str | None = None,
    where: Mapping[str, str] | None = None,
    variant: str | None = None,
    min_plies: int = 0,
    max_plies: int | None = None,
    opening: str | None = None,
    reached: str | None = None,
    unique: bool = False,
    sample: int | None = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Iterator[Game]:
    """Return an iterator over the games that pass every filter given. The filters are the flags of `uttt select`.

    `side`, and a `result` of "win" or "loss", refer to the first `player`. Raises UtttError for a filter that cannot be
    understood.

    >>> losses = uttt.select("sample_games/league.upgn", player="random", side="X", result="loss")
    >>> {(game.tags["X"], game.result) for game in losses}
    {('random', '0-1')}
    """
    game_filter = GameFilter.from_text(
        player, side, result, since, until, where, variant, min_plies, max_plies, opening, reached, unique, sample, seed
    )
    return batches_to_games(open_collection(source, options, game_filter).batches())


def write(
    games: GameSource,
    path: PathLike,
    *,
    to: str | None = None,
    to_notation: str | None = None,
    portable: bool = False,
    **options: Unpack[ReadOptions],
) -> int:
    """Write games to a file, and return how many were written.

    The format is `to`, or else follows from the file's extension. With `portable`, only what the original program of
    upgn, utn or ugn accepts is written. The file appears whole or not at all.

    Anything that the format cannot store, such as comments, gives a ReadWarning. Raises UtttError if it cannot store
    some game at all.

    >>> uttt.write("sample_games/league.upgn", "league.parquet")
    600
    """
    collection = open_collection(games, options)
    name = os.fspath(path)
    check_not_an_input(name, collection.files)
    writer = GameWriter(choose_format(to, name, portable=portable), to_notation, Notes(warn_caller))
    writer.write_all_or_nothing(collection.batches(), name)
    return writer.written
