"""Keeps each game of a match on disk as soon as it ends, and finds them again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..files.input_file import compression_suffix
from ..files.output_file import atomic_write
from ..formats import FORMATS
from ..pipeline.file_list import list_game_files
from ..pipeline.validation import detach_batch, validate_files
from ..pipeline.writer import GameWriter
from ..records.batch import Batch, concatenate_batches
from ..referee.read_settings import ReadSettings
from .schedule import EVENT, MatchPlan

_APPENDABLE = ("upgn", "jsonl")


class MatchFile:
    """It is the output itself if games can be added to that one by one, and otherwise a file beside it."""

    def __init__(self, output: str, writer: GameWriter) -> None:
        self._output, self._writer = output, writer
        is_own = writer.format.name in _APPENDABLE and not compression_suffix(output)
        self.path = Path(output if is_own else f"{output}.unfinished.upgn")
        format, notation = (writer.format, writer.notation) if is_own else (FORMATS["upgn"], None)
        self._appender = GameWriter(format, notation, Notes())

    def earlier_games(self, plan: MatchPlan, resume: bool) -> Batch:
        """Raises UtttError, rather than lose any that are not to be resumed."""
        found = next((path for path in (self.path, Path(self._output)) if path.exists() and path.stat().st_size), None)
        if found is None:
            return concatenate_batches([])
        if not resume:
            raise UtttError(f"{found} exists; add --resume to go on with its match, or choose another name")
        games = _whole_games(found)
        _check_games(games, plan, found)
        return games

    @contextmanager
    def opened(self, earlier: Batch) -> Iterator[IO[bytes]]:
        with atomic_write(self.path) as stream:
            self.add(earlier, stream)
        try:
            with self.path.open("ab") as stream:
                yield stream
        finally:
            if not self.path.stat().st_size:
                self.path.unlink()

    def add(self, games: Batch, stream: IO[bytes]) -> None:
        if len(games):
            self._appender.write([games], stream)
            stream.flush()

    def finish(self, games: Batch) -> None:
        with atomic_write(self._output) as stream:
            self._writer.write([games], stream, self._output)
        if self.path != Path(self._output) and not self._writer.left_out:
            self.path.unlink()


def _whole_games(path: Path) -> Batch:
    """A full disk or a power cut may have cut the last one short. It is then played again."""
    parts = list(validate_files(list_game_files([str(path)], Notes()), ReadSettings(), detach_batch))
    count = sum(part.game_count for part in parts)
    for part in parts:
        for error in [*part.errors, *(bad.to_exception() for bad in part.problems if bad.game < count or count == 1)]:
            raise error
    games = concatenate_batches([part.value for part in parts if part.value])
    is_whole = games.is_finished | games.tag_values("Termination")[1]
    return games.take(is_whole | (games["game"] < count) | (count == 1))


def _check_games(games: Batch, plan: MatchPlan, path: Path) -> None:
    waiting = {}
    for row, tags in enumerate(games.tag_table().as_dicts()):
        if tags.get("Event") != EVENT or tags.get("Round") in waiting or not games["result"][row]:
            raise UtttError(f"{path}: game {row + 1} is not one of this match, so it cannot be resumed")
        waiting[tags.get("Round")] = tags
    if np.any(games["rules"] != plan.rules.bits):
        raise UtttError(f"{path}: its games are not under {plan.rules} rules; resume it with the command that began it")
    for fixture in plan.scheduled_games():
        if not waiting:
            return
        planned = fixture.tags(plan.time_control)
        tags = waiting.pop(planned["Round"], planned)
        for name in (name for name, value in planned.items() if tags.get(name) != value):
            difference = f"round {fixture.number} has {name} {tags.get(name)!r:.60}, and not {planned[name]!r}"
            raise UtttError(f"{path}: {difference}; resume it with the command that began it")
    if waiting:
        raise UtttError(f"{path} has rounds beyond the {plan.total_games:,} games that are asked for; raise --games")
