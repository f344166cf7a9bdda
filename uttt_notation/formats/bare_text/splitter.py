"""Groups the lines of a bare text file into games, together with labels such as "X: Ada" above or below them."""

import re
from dataclasses import dataclass, field

from ...basics import limits
from ...files.text_stream import TextLine
from ...game.state import NO_RESULT, O_WINS, SIDES, X_WINS, O, X
from ...kernel.detection import starts_with_move_by_o
from ...kernel.reading import Syntax
from ...notations.parsers import terminal_pattern
from ...notations.results import find_player_side, parse_result
from ...records.raw_games import Location, RawGame, RawTag, known_locations, too_large_error
from ...referee.tag_names import KNOWN_TAGS
from ..move_words import leading_move_number
from ..round_titles import find_round
from ..source import Source
from .layout import TextLayout
from .line_kinds import (
    LineKind,
    blank_out_moves_label,
    classify_line,
    convert_dotted_moves,
    moves_after_tags,
    parse_tag_line,
)

# A line such as "-----" or "== Game 2 ==".
_DIVIDER = re.compile(r"(?i)\W*+((game|round|match)\W*+[0-9]+\W*+)?")
_TRAILING_COMMENTS = re.compile(r"(\s*+\{[^{}]*+\})++$")
_MAX_RESULT_LENGTH = 12


@dataclass
class GameLines:
    """The tags and the lines of moves that have been collected for one game."""

    tags: list[RawTag] = field(default_factory=list)
    round_name: str = ""  # from further up in the file, in case the tags have none
    lines: dict[int, str] = field(default_factory=dict)  # by line number
    size: int = 0  # in characters, including any lines that were dropped for being over the limit
    has_result: bool = False
    in_comment: bool = False
    is_past_first_move: bool = False

    def add(self, line_number: int, line: str) -> None:
        self.size += len(line)
        if self.size <= limits.GAME_BYTES:
            self.lines[line_number] = line.rstrip("\n")
        if "{" in line or "}" in line:
            self.in_comment = line.rfind("{") > line.rfind("}")
        self.has_result = not self.in_comment and _ends_with_result(line)
        self.is_past_first_move |= (leading_move_number(line) or 0) > 1 or " 2." in line

    def to_raw_game(self) -> RawGame:
        first_line = min(self.lines, default=None) or (self.tags[0].location.line if self.tags else None)
        locations = known_locations([Location(first_line, 1)])
        game = RawGame(syntax=Syntax.PLAIN_TEXT, line=first_line, locations=locations, is_complete=self.has_result)
        if self.size > limits.GAME_BYTES:
            game.mark_invalid(too_large_error())
        elif first_line and self.lines:
            # Skipped lines are kept as blank lines, so that an error has the right line number.
            line_numbers = range(first_line, max(self.lines) + 1)
            game.moves = game.text = "\n".join(self.lines.get(number, "") for number in line_numbers)
        if starts_with_move_by_o(game.moves) and all(tag.name not in ("First", "FEN") for tag in self.tags):
            game.add_tags(RawTag("First", "O", Location(first_line, 1)))
        if self.round_name and not _has_tag(self.tags, "Round"):
            game.add_tags(RawTag("Round", self.round_name, Location(first_line, 1)))
        return game.add_tags(*self.tags)


def _has_tag(tags: list[RawTag], name: str) -> bool:
    return any(tag.name == name for tag in tags)


def _names_players(tags: list[RawTag]) -> bool:
    return _has_tag(tags, "X") or _has_tag(tags, "O")


def _ends_with_result(line: str) -> bool:
    ending = _TRAILING_COMMENTS.sub("", line.rstrip()[-1000:])[-_MAX_RESULT_LENGTH:]
    return any(match.end() == len(ending) for match in terminal_pattern("plain_text", "RESULT").finditer(ending))


class TextSplitter:
    """Reads one game at a time.

    Tags and prose below a game's moves may belong to that game or to the next one. They stay pending until a later
    line shows which.
    """

    def __init__(self, source: Source, layout: TextLayout) -> None:
        self._source = source
        self._layout = layout
        self._game = GameLines()
        self._directly_below_moves = False  # there has been no blank line since the last moves
        self._blank_count = 0  # blank lines since the last moves
        self.pending_tags: list[RawTag] = []
        self._pending_result_count = 0  # how many of the first pending tags are results directly below the moves
        self._pending_prose: dict[int, str] = {}
        self._round_of_pending_tags = ""  # the round that had been named when they gave their players

    def next_game(self) -> GameLines | None:
        """Read one game, or return None if only other text remains.

        The first line of moves of the following game is put back, to be read again.
        """
        layout = self._layout
        while line := self._source.text.read_line():
            text = convert_dotted_moves(line.text) if layout.has_dotted_moves else line.text
            kind = classify_line(text, layout.moves_have_sides)
            if kind not in (LineKind.BLANK, LineKind.PROSE) or self._directly_below_moves:
                self._source.text.count_loose_line()
            if kind == LineKind.TAGS and self._follows_game_without_moves(text):
                return self._finish_before(line) if self._game.size else self._finish_game_without_moves(line)
            if self._handle_other_line(kind, line.number, text):
                continue
            if self._starts_new_game(text):
                return self._finish_before(line)
            self._add_moves(line.number, text)
        return self._finish_at_end_of_file()

    def _follows_game_without_moves(self, tag_line: str) -> bool:
        """Return whether a line starts another game, after pending tags that have two players but no moves."""
        own_names = {tag.name for tag in self.pending_tags[self._pending_result_count :]}
        if not own_names.issuperset(SIDES):
            return False
        tags = list(parse_tag_line(tag_line, 0))
        if "Result" not in own_names:
            tags = self._as_result_if_same_players(tags)
            return _has_tag(tags, "X") and _has_tag(tags, "O")
        return _names_players(tags) or (_has_tag(tags, "Round") and bool(self._source.round_name))

    def _finish_game_without_moves(self, next_line: TextLine) -> GameLines:
        self._source.text.unread(next_line)
        game = GameLines(self.pending_tags, self._round_of_pending_tags)
        self.pending_tags = []
        return game

    def _handle_other_line(self, kind: LineKind, line_number: int, text: str) -> bool:
        """Handle a line that cannot start a game, and return True. Return False for a line of moves."""
        game = self._game
        if kind == LineKind.BLANK:
            self._handle_blank()
        elif game.in_comment and not self._layout.one_game_per_line:
            game.add(line_number, text)
        elif kind == LineKind.TAGS:
            self._handle_tags(line_number, text)
        elif kind == LineKind.PROSE:
            self._handle_prose(line_number, text)
        elif kind == LineKind.RESULT and game.size and not game.has_result and not self.pending_tags:
            game.tags.append(RawTag("Result", text.strip(), Location(line_number, 1)))
            game.has_result = True
        else:
            return False
        return True

    def _pending_tags_name_other_players(self) -> bool:
        return _has_tag(self.pending_tags, "X") and _has_tag(self._game.tags, "X")

    def _handle_blank(self) -> None:
        if self._directly_below_moves and not self._pending_tags_name_other_players():
            self._add_pending_to_game()
        self._blank_count += 1
        self._directly_below_moves = False
        self._game.in_comment = False

    def _handle_tags(self, line_number: int, text: str) -> None:
        tags = self._as_result_if_same_players(list(parse_tag_line(text, line_number)))
        self._source.round_name = next((tag.value for tag in tags if tag.name == "Round"), self._source.round_name)
        self.pending_tags += tags
        if _names_players(tags):
            self._round_of_pending_tags = self._source.round_name
        if moves := moves_after_tags(text):
            self._source.text.unread(TextLine(line_number, moves))
        elif any(tag.name not in KNOWN_TAGS.values() or tag.name == "Comment" for tag in tags):
            # An unknown label may be followed by a game, which would otherwise end up as the value of a tag.
            self._source.skip_text(text, line_number, is_noted=False)
        only_results_so_far = self._pending_result_count == len(self.pending_tags) - 1
        if self._directly_below_moves and only_results_so_far and self.pending_tags[-1].name == "Result":
            self._pending_result_count += 1

    def _as_result_if_same_players(self, tags: list[RawTag]) -> list[RawTag]:
        """A sentence such as "Ada beat Ben", below their names and moves, gives only the result of that game."""
        values = {tag.name: tag.value for tag in tags}
        above = self.pending_tags or self._game.tags
        if not {"X", "O", "Result"} <= values.keys() or _has_tag(above, "Result") or self._game.has_result:
            return tags
        players = tuple(next((tag.value for tag in above if tag.name == side), "") for side in SIDES)
        sides = [find_player_side(values[side], players) for side in SIDES]
        if set(sides) != {X, O}:
            return tags
        result = parse_result(values["Result"]) or NO_RESULT
        winner = {X_WINS: values["X"], O_WINS: values["O"]}.get(result, values["Result"])
        return [RawTag("Result", winner, tags[0].location)]

    def _handle_prose(self, line_number: int, text: str) -> None:
        """Prose directly below the moves of an unfinished game is a typo, unless a new game follows at once."""
        is_divider = _DIVIDER.fullmatch(text[:200]) is not None
        is_remark = text.lstrip().startswith(("#", "/", "%"))
        game_may_continue = not (self._layout.one_game_per_line or self._game.has_result)
        if round_name := find_round(text):
            self._source.round_name = round_name
        elif self._directly_below_moves and game_may_continue and not (is_divider or is_remark):
            self._pending_prose[line_number] = text
            return
        else:
            self._source.skip_text(text, line_number)
        if is_divider or round_name:
            self._blank_count += self._layout.blank_lines_between_games

    def _starts_new_game(self, moves: str) -> bool:
        game, layout = self._game, self._layout
        if not game.size:
            return False
        number = None if layout.games_are_numbered else leading_move_number(moves)
        numbering_restarts = number in (0, 1) and game.is_past_first_move
        is_separated = (
            layout.one_game_per_line or self._blank_count >= layout.blank_lines_between_games or game.has_result
        )
        return bool(self.pending_tags) or numbering_restarts or (is_separated and number in (None, 0, 1))

    def _add_moves(self, line_number: int, text: str) -> None:
        if not self._game.size:
            self._game.round_name = self._source.round_name
        self._add_pending_to_game()
        self._game.add(line_number, blank_out_moves_label(text))
        self._blank_count = 0
        self._directly_below_moves = True

    def _add_pending_to_game(self) -> None:
        self._game.tags += self.pending_tags
        for line_number, text in self._pending_prose.items():
            self._game.add(line_number, text)
        self.pending_tags = []
        self._pending_result_count = 0
        self._pending_prose = {}

    def _finish_before(self, line: TextLine) -> GameLines:
        """Return the current game. The pending tags stay pending, for the game that `line` starts."""
        self._source.text.unread(line)
        game = self._game
        # A result below the moves belongs to them, unless this file puts results above the moves.
        result_count = self._pending_result_count
        if 0 < result_count < len(self.pending_tags) and all(tag.name != "Result" for tag in game.tags):
            game.tags += self.pending_tags[:result_count]
            self.pending_tags = self.pending_tags[result_count:]
        for line_number, text in self._pending_prose.items():
            self._source.skip_text(text, line_number)
        self._game = GameLines()
        self._blank_count = 0
        self._pending_result_count = 0
        self._pending_prose = {}
        return game

    def _finish_at_end_of_file(self) -> GameLines | None:
        game = self._game
        if game.size:
            are_own_tags = self._directly_below_moves and not self._pending_tags_name_other_players()
            if are_own_tags or all(tag.name == "Result" for tag in self.pending_tags):
                self._add_pending_to_game()
            self._game = GameLines()
            return game
        tags = self.pending_tags
        self.pending_tags = []
        if _names_players(tags):
            return GameLines(tags, self._round_of_pending_tags)  # a game with players but no moves
        if tags:
            self._source.note_ignored_text(f"{tags[0].name}: {tags[0].value}")
        return None
