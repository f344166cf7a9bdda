"""Bare moves: a game a line, or a move or pair a line with blank lines between games."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...basics import limits
from ...files.text_stream import TextLine
from ...game.rules import parse_rules
from ...kernel.reading import GameLayout, Syntax
from ...kernel.string_column import StringColumn
from ...kernel.writing import MoveTextStyle
from ...notations.moves import notation_for_levels
from ...notations.parsers import terminal_pattern
from ...records.batch import Batch
from ...records.raw_games import Location, RawGame, RawTag, known_locations, too_large_error
from ...referee.origins import ResultStyle
from ..base import Format, RawGames, WriteTarget
from ..prose import leading_number
from ..respelling import AS_WRITTEN
from ..source import Source
from ..well_formed import well_formed_games
from .layout import Layout, layout_of
from .lines import Kind, after_players, kind_of, tags_in, undotted, without_label

_NO_GAMES = (
    "no games were found in it: its lines are no moves in any notation, no table and no boards. If it is a log, say "
    "where its moves are, as in --pattern 'game (?P<game>\\d+)|played (?P<move>\\S+)'"
)
_DIVIDER = re.compile(r"(?i)\W*+((game|round|match)\W*+[0-9]+\W*+)?")
_ONLY_COMMENTS = re.compile(r"(\s*+\{[^}]*+\})++\s*+")
_LAST_COMMENTS = re.compile(r"(\s*+\{[^{}]*+\})++$")


@dataclass
class _Draft:
    """The lines of the game being gathered, by line number."""

    tags: list[RawTag] = field(default_factory=list)
    lines: dict[int, str] = field(default_factory=dict)
    size: int = 0
    closed: bool = False
    in_comment: bool = False
    is_past_first_number: bool = False

    def add(self, number: int, line: str) -> None:
        self.size += len(line)
        if self.size <= limits.GAME_BYTES:
            self.lines[number] = line.rstrip("\n")
        if "{" in line or "}" in line:
            self.in_comment = line.rfind("{") > line.rfind("}")
        self.closed = not self.in_comment and _ends_with_result(line)
        self.is_past_first_number |= (leading_number(line) or 0) > 1 or " 2." in line

    def written(self) -> RawGame:
        first = min(self.lines, default=None) or (self.tags[0].location.line if self.tags else None)
        game = RawGame(
            syntax=Syntax.TEXT, line=first, locations=known_locations([Location(first, 1)]), is_complete=self.closed
        )
        if self.size > limits.GAME_BYTES:
            game.mark_invalid(too_large_error())
        elif first and self.lines:
            numbers = range(first, max(self.lines) + 1)
            game.moves = game.text = "\n".join(self.lines.get(number, "") for number in numbers)
        return game.add_tags(*self.tags)


def _ends_with_result(line: str) -> bool:
    end = _LAST_COMMENTS.sub("", line.rstrip()[-1000:])[-12:]
    return any(match.end() == len(end) for match in terminal_pattern("text", "RESULT").finditer(end))


class _Reader:
    """Gathers lines into games. What stands below a game's moves waits until it is clear whose it is."""

    def __init__(self, source: Source, layout: Layout) -> None:
        self.source, self.layout = source, layout
        self.game = _Draft()
        self._forget_gap()
        self.touches_moves = False  # there has been no blank line since the last moves

    def _forget_gap(self) -> None:
        self.tags: list[RawTag] = []
        self.results_below = 0  # how many of those tags are results directly under the moves
        self.prose: dict[int, str] = {}
        self.blanks = 0

    def next_game(self) -> _Draft | None:
        """Read to the line of moves that starts another game, which is left to be read again."""
        while line := self.source.text.read_line():
            text = undotted(line.text) if self.layout.dotted else line.text
            text = self.layout.respelling.change(text)
            kind = kind_of(text, self.layout.sides_named)
            if kind not in (Kind.BLANK, Kind.PROSE) or self.touches_moves:
                self.source.text.count_loose_line()
            if self._take(kind, line.number, text):
                continue
            if self._starts_another(text):
                return self._end_before(line)
            self._add_moves(line.number, text)
        return self._end()

    def _take(self, kind: Kind, number: int, text: str) -> bool:
        """Returns False for a line of moves, which may start a game."""
        game = self.game
        if kind == Kind.BLANK:
            self._take_blank()
        elif game.in_comment and not self.layout.game_a_line:
            game.add(number, text)
        elif kind == Kind.TAGS:
            self._take_tags(number, text)
        elif kind == Kind.PROSE:
            self._take_prose(number, text)
        elif kind == Kind.RESULT and game.size and not game.closed and not self.tags:
            game.tags.append(RawTag("Result", text.strip(), Location(number, 1)))
            game.closed = True
        else:
            return False
        return True

    def _keep_what_waits(self) -> None:
        self.game.tags += self.tags
        for number, text in self.prose.items():
            self.game.add(number, text)
        self.tags, self.prose, self.results_below = [], {}, 0

    def _take_blank(self) -> None:
        if self.touches_moves:
            self._keep_what_waits()
        self.blanks += 1
        self.touches_moves = self.game.in_comment = False

    def _take_tags(self, number: int, text: str) -> None:
        self.tags += tags_in(text, number)
        if moves := after_players(text):
            self.source.text.unread(TextLine(number, moves))
        only_results_so_far = self.results_below == len(self.tags) - 1
        if self.touches_moves and only_results_so_far and self.tags[-1].name == "Result":
            self.results_below += 1

    def _take_prose(self, number: int, text: str) -> None:
        """Directly under the moves of an open game it is a typo, unless a new game follows at once."""
        divides = _DIVIDER.fullmatch(text[:200]) is not None
        is_remark = text.lstrip().startswith(("#", "/", "%"))
        if self.touches_moves and not (divides or is_remark or self.layout.game_a_line or self.game.closed):
            self.prose[number] = text
            return
        self.source.ignore(text)
        if divides:
            self.blanks += self.layout.gap

    def _starts_another(self, text: str) -> bool:
        if not self.game.size:
            return False
        number = None if self.layout.games_numbered else leading_number(text)
        restarts = number in (0, 1) and self.game.is_past_first_number
        is_parted = self.layout.game_a_line or self.blanks >= self.layout.gap or self.game.closed
        return bool(self.tags) or restarts or (is_parted and number in (None, 0, 1))

    def _add_moves(self, number: int, text: str) -> None:
        self._keep_what_waits()
        self.game.add(number, without_label(text))
        self.blanks, self.touches_moves = 0, True

    def _end_before(self, line: TextLine) -> _Draft:
        self.source.text.unread(line)
        game, tags, below = self.game, self.tags, self.results_below
        # A result under the moves is theirs, unless this file puts results above.
        if 0 < below < len(tags) and all(tag.name != "Result" for tag in game.tags):
            game.tags += tags[:below]
            tags = tags[below:]
        for text in self.prose.values():
            self.source.ignore(text)
        self._forget_gap()
        self.game, self.tags = _Draft(), tags
        return game

    def _end(self) -> _Draft | None:
        if self.game.size:
            if self.touches_moves or all(tag.name == "Result" for tag in self.tags):
                self._keep_what_waits()
            game, self.game = self.game, _Draft()
            return game
        tags, self.tags = self.tags, []
        if any(tag.name in ("X", "O") for tag in tags):
            return _Draft(tags)
        if tags:
            self.source.ignore(f"{tags[0].name}: {tags[0].value}")
        return None


def read(source: Source) -> RawGames:
    layout = layout_of(source.head, source.options)
    if source.head.strip():
        source.empty_error = source.error(_NO_GAMES)
    if layout.is_hopeless and not source.options.format:
        raise source.error(_NO_GAMES)
    if layout.respelling.note:
        source.notes.add("respelled", layout.respelling.note)
    arrangement = GameLayout.GAME_A_LINE if layout.game_a_line else GameLayout.PARAGRAPHS
    is_usual = layout.gap == 1 and not (layout.dotted or layout.sides_named) and layout.respelling is AS_WRITTEN
    reader = _Reader(source, layout)
    while source.text.has_more or reader.tags:
        if is_usual and not reader.tags:
            yield from well_formed_games(source, Syntax.TEXT, arrangement)
        if draft := reader.next_game():
            game = draft.written()
            if _ONLY_COMMENTS.fullmatch(game.moves) and not game.tag_names:
                source.ignore(game.text)
            else:
                yield game


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    """A game that could go on gets its result or a *, or the next line might be read as going on from it."""
    notation = notation_for_levels(target.notation or "grid")
    if notation.mirror_of:
        message = f"{notation.name} looks like {notation.mirror_of}, so read the output with --notation {notation.name}"
        target.notes.add("mirror", message)
    for batch in batches:
        could_go_on = ~batch.is_finished | (batch["rules"] & parse_rules("first-board").bits > 0)
        spaces = StringColumn.from_strings(["", " "])[(could_go_on & (batch.plies > 0)).view("u1")]
        results = batch.tag_values("Result")[0].where(could_go_on)
        target.write(
            StringColumn.join_columns(batch.move_texts(MoveTextStyle.SPACED, notation.name), spaces, results, "\n")
        )


def _boundary(source: Source) -> bytes | None:
    """Between two lines of nothing but moves."""
    line = rb"(?:[a-iA-I0-9][-,/]?[a-i0-9]?,? ){8}[-,/*a-iA-I0-9 ]*\r?\n"
    return (
        rb"\n%b(?=%b)" % (line, line)
        if layout_of(source.head, source.options) == Layout() and not source.options.pattern
        else None
    )


FORMAT = Format(
    "text",
    "bare moves: a game a line, or a move a line",
    "e5 d6 b8 e4",
    (".txt", ".text"),
    lambda source: True,
    read,
    write,
    keeps=frozenset({"result", "recursive"}),
    boundary=_boundary,
    result_style=ResultStyle.TYPED,
)
