"""Defines the `log` format: any text, read through the regular expression that the user gives with --pattern.

Each match becomes a row of a table with one move per row, and the named groups are its columns.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...basics import limits
from ...referee.origins import ResultStyle
from ...referee.read_settings import compile_pattern
from ..base import Format, RawGames
from ..source import Source
from ..table_layouts.reader import read_table
from ..table_layouts.rows import INTERNAL_GAME_ID, Row

_EXAMPLE_PATTERN = r"game (?P<game>\d+)|played (?P<move>\S+)"


def read(source: Source) -> RawGames:
    if not source.settings.pattern:
        raise source.error(f"to read a log, say where its moves are, for example with --pattern '{_EXAMPLE_PATTERN}'")
    rows = _matches_to_rows(compile_pattern(source.settings.pattern), source)
    source.settings = replace(source.settings, columns={"move": "move"})
    return read_table(rows, source)


def _find_matches(pattern: Any, source: Source) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Yield the line number, the line and the named groups of each match."""
    for number, line in enumerate(source.text.lines(), 1):
        try:
            matches = [match.groupdict("") for match in pattern.finditer(line, timeout=limits.PATTERN_SECONDS)]
        except TimeoutError:
            cause = (
                f"--pattern takes over {limits.PATTERN_SECONDS} seconds on this line. "
                "The usual cause is a repeat inside a repeat, such as (a+)+"
            )
            raise source.error(cause, number) from None
        for groups in matches:
            yield number, line.rstrip("\n"), groups


def _matches_to_rows(pattern: Any, source: Source) -> Iterator[Row]:
    group_names = sorted(pattern.groupindex, key=pattern.groupindex.get)
    yield Row(0, [INTERNAL_GAME_ID, *group_names], "")
    tracker = _GameTracker()
    for number, line, groups in _find_matches(pattern, source):
        game_text = groups.get("game", "")
        game_id = tracker.add_match(game_text, has_move=bool(groups["move"]))
        # A log may have any amount of other text between its moves, so each match resets the limit on searching.
        if tracker.match_count - tracker.first_match_of_game < limits.GAME_TOKENS:
            source.text.mark_game_end()
        if tracker.is_start_marker(game_text):
            groups["game"] = ""
        yield Row(number, [game_id, *(groups[name].strip() for name in group_names)], line)
    if not tracker.match_count:
        raise source.error("--pattern matches none of its lines")


@dataclass
class _GameTracker:
    """Decides which game each match belongs to, from the text of the group `game`.

    If that group matches together with moves, it is an id, and the moves of different games may be interleaved.
    Otherwise it marks the start of a game.
    """

    match_count: int = 0
    first_match_of_game: int = 0
    moves_have_ids: bool = False
    last_game_text: str = ""
    game_id: str = "first"

    def is_start_marker(self, game_text: str) -> bool:
        """Return whether this is a text such as "new game", which is the same for every game."""
        return not self.moves_have_ids and not any(map(str.isdigit, game_text))

    def add_match(self, game_text: str, has_move: bool) -> str:
        """Return the id of the game that the next match belongs to."""
        self.match_count += 1
        self.moves_have_ids |= bool(game_text) and has_move
        if game_text and (game_text != self.last_game_text or self.is_start_marker(game_text)):
            self.game_id = game_text if self.moves_have_ids else f"from match {self.match_count}"
            self.last_game_text = game_text
            self.first_match_of_game = self.match_count
        return self.game_id


FORMAT = Format(
    name="log",
    summary="any text, with the moves picked out by the regular expression in --pattern",
    example=_EXAMPLE_PATTERN,
    recognise=lambda source: bool(source.settings.pattern),
    read=read,
    result_style=ResultStyle.FIELD,
)
