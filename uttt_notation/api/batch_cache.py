"""Stores the data behind `Game` objects: a small batch of games, and their Python values once any is asked for.

Converting a column for all the games of a batch at once is much faster than converting it for one game at a time.
"""

from functools import cached_property

from ..formats.pgn.upgn import format_games
from ..kernel.string_column import StringColumn
from ..kernel.writing import MoveTextStyle
from ..records.batch import Batch

# The most games that share one cache. It is small, because a Game that the user keeps also keeps its whole cache.
CACHE_GAMES = 512


class BatchCache:
    """A batch, with lists that have one item for each of its games."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self._upgn_by_notation: dict[str, StringColumn] = {}
        self._movetexts_by_notation: dict[str, StringColumn] = {}

    @cached_property
    def results(self) -> list[int]:
        return list(self.batch["result"].tobytes())

    @cached_property
    def rules(self) -> list[str]:
        names, _ = self.batch.tag_values("Variant")
        return names.tolist()

    @cached_property
    def moves(self) -> list[str]:
        """Each game's main line, with spaces between the moves."""
        return self.batch.move_texts(MoveTextStyle.SPACED).tolist()

    @cached_property
    def tags(self) -> list[dict[str, str]]:
        return self.batch.all_tags().as_dicts()

    def movetext(self, row: int, notation: str) -> str:
        """Return one game's moves as UPGN writes them, with all annotations but without the result."""
        if notation not in self._movetexts_by_notation:
            self._movetexts_by_notation[notation] = self.batch.move_texts(MoveTextStyle.NUMBERED, notation)
        return self._movetexts_by_notation[notation].text(row)

    def upgn(self, row: int, notation: str) -> str:
        """Return one game as UPGN, with its tags."""
        if notation not in self._upgn_by_notation:
            self._upgn_by_notation[notation] = format_games(self.batch, notation)
        return self._upgn_by_notation[notation].text(row)
