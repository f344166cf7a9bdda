"""Any log, through the user's regular expression. Its matches are the rows of a table with a move a row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...basics import limits
from ...referee.origins import ResultStyle
from ...referee.read_settings import compile_pattern
from ..base import Format, RawGames
from ..source import Source
from ..tables.rows import OWN_ID, Row
from ..tables.table import read_rows


def _matches(pattern: Any, source: Source) -> Iterator[tuple[int, str, dict[str, str]]]:
    for number, line in enumerate(source.text.lines(), 1):
        try:
            found = [match.groupdict("") for match in pattern.finditer(line, timeout=limits.PATTERN_SECONDS)]
        except TimeoutError:
            cause = f"--pattern takes over {limits.PATTERN_SECONDS} seconds on this line; does it repeat a repeat?"
            raise source.error(cause, number) from None
        for groups in found:
            yield number, line.rstrip("\n"), groups


def _rows(pattern: Any, source: Source) -> Iterator[Row]:
    names = sorted(pattern.groupindex, key=pattern.groupindex.get)
    yield Row(0, [OWN_ID, *names], "")
    games = _GameIds()
    for number, line, groups in _matches(pattern, source):
        game = games.of(groups.get("game", ""), bool(groups["move"]))
        if games.matches - games.earlier_matches < limits.GAME_TOKENS:  # the lines between moves do not count
            source.text.mark_game_end()
        if games.is_marker(groups.get("game", "")):
            groups["game"] = ""
        yield Row(number, [game, *(groups[name].strip() for name in names)], line)
    if not games.matches:
        raise source.error("--pattern matches none of its lines")


@dataclass
class _GameIds:
    """Where the group `game` comes with moves, it says whose each match is. Otherwise it starts a game."""

    matches: int = 0
    earlier_matches: int = 0  # those before this game
    comes_with_moves: bool = False
    said: str = ""
    current: str = "first"

    def is_marker(self, said: str) -> bool:
        """A text such as "new game", which is the same for all."""
        return not self.comes_with_moves and not any(map(str.isdigit, said))

    def of(self, said: str, has_move: bool) -> str:
        self.matches += 1
        self.comes_with_moves |= bool(said) and has_move
        if said and (said != self.said or self.is_marker(said)):
            self.current = said if self.comes_with_moves else f"from match {self.matches}"
            self.said, self.earlier_matches = said, self.matches
        return self.current


def read(source: Source) -> RawGames:
    if not source.options.pattern:
        raise source.error("a log is read through --pattern, such as 'game (?P<game>\\d+)|played (?P<move>\\S+)'")
    rows = _rows(compile_pattern(source.options.pattern), source)
    source.options = replace(source.options, columns={"move": "move"})
    return read_rows(rows, source)


FORMAT = Format(
    "log",
    "any text, through --pattern",
    "game (?P<game>\\d+)|played (?P<move>\\S+)",
    (),
    lambda source: bool(source.options.pattern),
    read,
    result_style=ResultStyle.FIELD,
)
