"""Lists of positions, each a move after the last, alone or among the other lines of a log."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from ...basics.errors import UtttError
from ...game.rules import STANDARD, Rules
from ...game.state import SIDES, State
from ...notations.moves import default_square_names
from ...notations.positions import ParsedPosition, format_position, is_possible, parse_position, read_position
from ...records.batch import Batch
from ...records.batch_to_trees import game_states
from ...records.game_tree import MoveNode, Variation
from ...records.move_list import make_move_list
from ...records.raw_games import GameError, Location, RawGame, RawTag, known_locations
from ...referee.trees_to_batch import result_if_valid
from ..base import Format, RawGames, WriteTarget
from ..boards.drawn import Drawn
from ..boards.text_grids import grids_and_lines
from ..source import Source

# We write this above a game with a start position, which might otherwise follow from the game before.
NEW_GAME = "# new game"


@cache
def _position() -> re.Pattern[str]:
    """Finds what is meant as a position in a line. The grammar then reads it."""
    rows = r"[XOxo0-9.]{1,30}+(?:/[XOxo0-9.]{1,30}+){7,30}+"
    return re.compile(
        rf"(?<![\w./])(?:[XO];[^;\s]{{1,12}};{rows}"
        rf"|{rows}[ \t]+[XOxo][ \t]+(?:[0-9]{{1,3}}[ \t]+){{1,2}}(?:[a-iA-I][1-9]|0000)\b"
        rf"|{rows}[ \t]+[XOxo][ \t]+[-0-9]{{1,2}}(?: [1-9=XO,]{{3,}})?|[0-3]{{80}}[0-9]{{10,16}})"
    )


def find_position(line: str) -> re.Match[str] | None:
    return _position().search(re.sub(r"\x1b\[[0-9;]*m", "", line[:5000])) if len(line) > 18 else None


def recognise(source: Source) -> bool:
    if source.head.count("/") < 7 and not re.search("[0-3]{80}", source.head):
        return False
    lines = source.uncommented_head.split("\n")
    return any(find_position(line) and not re.match(r"(?i)\s*(u?fen|position) ?:", line) for line in lines) or (
        sum(find_position(line) is not None for line in lines[:5]) > 2
    )


def _added(before: ParsedPosition, after: ParsedPosition) -> int | None:
    """The square of the one mark that the side to move has added, if that is the only difference."""
    mine, theirs = (after.o ^ before.o, after.x ^ before.x) if before.turn else (after.x ^ before.x, after.o ^ before.o)
    if theirs or mine.bit_count() != 1 or mine & (before.x | before.o) or before.levels != after.levels:
        return None
    return mine.bit_length() - 1


@dataclass
class _Game:
    """Positions that follow from each other, with the squares between them and the line of each."""

    line: int
    first_text: str = ""
    diagrams: list[ParsedPosition] = field(default_factory=list)
    squares: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    fault: GameError | None = None

    def takes(self, diagram: ParsedPosition, line: int) -> bool:
        """Whether this position repeats the last, or is a move after it."""
        if not self.diagrams:
            return False
        if diagram == self.diagrams[-1] and diagram.x | diagram.o:
            return True
        square = _added(self.diagrams[-1], diagram)
        if square is not None:
            self.diagrams.append(diagram)
            self.squares.append(square)
            self.lines.append(line)
        return square is not None

    def written(self, rules: Rules) -> RawGame:
        game = RawGame(line=self.line, notations=("grid",), error=self.fault or self._other_turns(rules))
        if not self.diagrams:
            return game
        first, place = self.diagrams[0], Location(self.line)
        game.moves = make_move_list([default_square_names(first.levels)[square] for square in self.squares])
        game.locations = known_locations([Location(line) for line in self.lines])
        has_position = first.x | first.o or first.target
        return game.add_tags(
            RawTag("FEN", self.first_text, place) if has_position else RawTag("First", SIDES[first.turn], place)
        )

    def _other_turns(self, rules: Rules) -> GameError | None:
        """The moves alone would not show that the list has other players on turn than these rules give."""
        if not (line := self._misfit(rules)):
            return None
        fitting = tuple(word for word, wider in rules.with_each_added_variant().items() if self._fits(wider))
        message = f"this position cannot follow the one before it under {rules} rules"
        return GameError("bad-position", message, line, legal_under=fitting)

    def _fits(self, rules: Rules) -> bool:
        if not is_possible(self.diagrams[0], rules) or self._misfit(rules):
            return False
        return (
            result_if_valid(Variation([MoveNode(square) for square in self.squares]), self.diagrams[0].to_state(rules))
            is not None
        )

    def _misfit(self, rules: Rules) -> int | None:
        """An impossible start and an illegal move are for the referee to find."""
        if self.diagrams[0].levels != rules.levels:
            return self.line
        if not is_possible(self.diagrams[0], rules):
            return None
        state = self.diagrams[0].to_state(rules)
        for square, diagram, line in zip(self.squares, self.diagrams[1:], self.lines, strict=True):
            if state.move_error(square):
                return None
            state = state.play(square)
            if state.turn != diagram.turn and not state.result:
                return line
        return None


def read(source: Source) -> RawGames:
    rules = source.options.rules or STANDARD
    game: _Game | None = None
    for number, line in enumerate(source.text.lines(), 1):
        if game and line.startswith(NEW_GAME):
            yield game.written(rules)
            game = None
        if not (found := find_position(line)):
            continue
        try:
            diagram = parse_position(found[0])
        except UtttError as error:
            game = game or _Game(number)
            game.fault = game.fault or GameError("syntax", str(error), number, found.start() + 1)
            continue
        if game and game.takes(diagram, number):
            continue
        if game:
            yield game.written(rules)
        game = _Game(number, found[0], [diagram])
    if game:
        yield game.written(rules)


def position_texts(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """What should be a position in each line or drawn grid, with its line. Blank lines and # remarks are left out."""
    for part in grids_and_lines(lines):
        number, text = (part.lines[0], "".join(part.cells)) if isinstance(part, Drawn) else part[:2]
        if text.strip(" \t\x1a") and not text.startswith("#"):
            found = find_position(text)
            yield number, found[0] if found else text[:2000]


def read_positions(source: Source, rules: Rules, errors: list[str]) -> Iterator[State]:
    """Every position of a list by itself. What is not one is put in `errors`."""
    for number, text in position_texts(source.text.lines()):
        try:
            yield read_position(text, rules)
            source.text.mark_game_end()
        except UtttError as error:
            errors.append(f"{source.name}:{number}: {error}")


def write(batches: Iterable[Batch], target: WriteTarget) -> None:
    is_first = True
    for batch in batches:
        for row in range(len(batch)):
            if not (is_first or batch.starts_empty[row]):
                target.write(f"{NEW_GAME}\n")
            states = game_states(batch, row)
            target.write("".join(format_position(state, target.notation or "ufen") + "\n" for state in states))
            is_first = False


def _write_last(batches: Iterable[Batch], target: WriteTarget) -> None:
    for batch in batches:
        states = (game_states(batch, row)[-1] for row in range(len(batch)))
        target.write("".join(format_position(state, target.notation or "ufen") + "\n" for state in states))


LAST = Format(
    "last-positions",
    "a line for each game, with only its last position; read as positions",
    "9/9/9/3O5/4X4/9/9/9/9 X 7",
    write=_write_last,
    keeps=frozenset({"first", "position", "recursive"}),
    writes_positions=True,
)
FORMAT = Format(
    "positions",
    "a position a line, each a move after the last",
    "9/9/9/9/4X4/9/9/9/9 O 5",
    (),
    recognise,
    read,
    write,
    keeps=LAST.keeps,
    writes_positions=True,
)
