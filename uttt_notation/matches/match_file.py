"""Saves each game of a match to disk as soon as it ends, and reads those games back when the match is resumed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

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

_APPENDABLE_FORMATS = ("upgn", "jsonl")


class MatchFile:
    """The file, at `path`, that a match's games are appended to.

    This is the user's `output` itself if games can be appended to that. Otherwise it is OUTPUT.unfinished.upgn, and the
    output is written when the match ends.
    """

    def __init__(self, output: str, writer: GameWriter) -> None:
        self._output = output
        self._output_writer = writer
        if writer.format.name in _APPENDABLE_FORMATS and not compression_suffix(output):
            self.path = Path(output)
            self._append_writer = GameWriter(writer.format, writer.notation, Notes())
        else:
            self.path = Path(f"{output}.unfinished.upgn")
            self._append_writer = GameWriter(FORMATS["upgn"], None, Notes())

    def find_saved_games(self) -> Path | None:
        """Return the file in which an earlier run has saved games, or None if there is none."""
        candidates = self.path, Path(self._output)
        return next((path for path in candidates if path.exists() and path.stat().st_size), None)

    def check_has_no_games(self) -> None:
        """Raise UtttError if starting afresh would overwrite saved games."""
        if path := self.find_saved_games():
            raise UtttError(f"{path} already exists; add --resume to continue its match, or choose another name")

    @contextmanager
    def open_for_appending(self, earlier_games: Batch) -> Iterator[IO[bytes]]:
        """Give a stream for `append`. If no game has been saved when it is closed, the file is removed.

        The file is first rewritten with just `earlier_games`, which drops a last game that was only partly saved.
        """
        with atomic_write(self.path) as stream:
            self.append(earlier_games, stream)
        try:
            with self.path.open("ab") as stream:
                yield stream
        finally:
            if not self.path.stat().st_size:
                self.path.unlink()

    def append(self, games: Batch, stream: IO[bytes]) -> None:
        if len(games):
            self._append_writer.write([games], stream)
            stream.flush()

    def finish(self, games: Batch) -> None:
        """Write all the games to the output. The unfinished file is removed, unless the output left some games out."""
        with atomic_write(self._output) as stream:
            self._output_writer.write([games], stream, self._output)
        if self.path != Path(self._output) and not self._output_writer.left_out:
            self.path.unlink()


def read_complete_games(path: Path) -> Batch:
    """Read a match's file. Raises UtttError if it has an invalid game, unless that is the last of several.

    A full disk or a power cut may have cut the last game short. That game is left out, so that it is played again. A
    file's only game is never left out, because the file might then not be from a match at all.
    """
    chunks = list(validate_files(list_game_files([str(path)], Notes()), ReadSettings(), detach_batch))
    game_count = sum(chunk.game_count for chunk in chunks)
    has_one_game = game_count == 1
    for chunk in chunks:
        if chunk.errors:
            raise chunk.errors[0]
        for problem in chunk.problems:
            if problem.game < game_count or has_one_game:
                raise problem.to_exception()

    games = concatenate_batches([chunk.value for chunk in chunks if chunk.value])
    _, is_forfeited = games.tag_values("Termination")
    is_before_last = games["game"] < game_count
    return games.take(games.is_finished | is_forfeited | is_before_last | has_one_game)
