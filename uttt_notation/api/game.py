"""The public `Game` and `Position`. Both are immutable, and always valid."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import TYPE_CHECKING

from ..errors import InvalidGame, UtttError
from ..formats.export import game_text, movetext
from ..formats.movetext import parse_into
from ..formats.output import whole_file
from ..formats.reader import finish
from ..formats.source import text_source
from ..game.rules import parse_rules
from ..game.squares import BOARD_NAMES
from ..game.state import RESULTS, SIDES, State
from ..notations.moves import default_spellings, notation_named, reading
from ..notations.positions import read_position, write_position
from ..options import Notes, Options
from ..record import PASS, Move, Record, Tag
from ..render.board_text import board_text
from ..render.words import game_title, status
from ..replay import wording
from ..replay.judge import positions
from ..replay.setup import all_tags, prepare
from ..tags import STRUCTURAL, valid_name
from ..verdicts import Problem

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Position:
    """A position in any of the five notations, or the empty board. Raises UtttError if it is impossible."""

    def __init__(self, text: str | None = None, *, rules: str = "standard") -> None:
        self._state = State(parse_rules(rules)) if text is None else read_position(text, parse_rules(rules))
        self._last: int | None = None

    @classmethod
    def _of(cls, state: State, last: int | None = None) -> "Position":
        position = cls.__new__(cls)
        position._state, position._last = state, last
        return position

    @property
    def rules(self) -> str:
        return str(self._state.rules)

    @property
    def turn(self) -> str:
        """X or O."""
        return SIDES[self._state.turn]

    @property
    def result(self) -> str:
        """The board's: 1-0, 0-1, 1/2-1/2, or * while the game goes on."""
        return RESULTS[self._state.result]

    @property
    def legal_moves(self) -> list[str]:
        """In `index` order."""
        names = default_spellings(self._state.rules.levels)
        return [names[square] for square in self._state.legal()]

    @property
    def boards(self) -> dict[str, str | None]:
        """X, O, drawn or None, for each board by name."""
        return {name: (None, "X", "O", "drawn")[self._state.owner(node)] for node, name in enumerate(BOARD_NAMES, 1)}

    def play(self, move: str, notation: str = "grid") -> "Position":
        """The position after a move. Raises InvalidGame if it is illegal."""
        state = self._state
        spelling = reading(notation_named(notation).name, state.rules.levels)
        square = spelling.read(str(move))
        if square is None:
            raise InvalidGame(f"{move!r} is not a move in {spelling.name} notation")
        if code := state.fault(square):
            facts = (square, self._last, state.turn, state.target, state.result, state.rules, spelling)
            raise InvalidGame(wording.illegal_move(code, *facts), code)
        return Position._of(state.play(square), square)

    def text(self, notation: str = "ufen") -> str:
        return write_position(self._state, notation)

    def figure(self) -> "Figure":
        from ..render.board_figure import position_figure

        return position_figure(self._state, self._last)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and (self.rules, self._state.key()) == (other.rules, other._state.key())

    def __hash__(self) -> int:
        return hash(self._state.key())

    def __repr__(self) -> str:
        return f"Position({self.text()!r}{f', rules={self.rules!r}' * bool(self._state.rules.bits)})"

    def __str__(self) -> str:
        return f"{board_text(self._state, self._last)}\n{status(self._state)}"

    def _repr_svg_(self) -> str:
        from ..render.canvas import svg_text

        return svg_text(self.figure())


class Game:
    """A game from its moves: a list, or text such as "1. e5 d6 {a comment}". Raises InvalidGame if it is not valid.

    `position` is a start position. Integers need `notation="index"` or another numeric notation.
    """

    def __init__(
        self,
        moves: str | Iterable[object] = (),
        *,
        notation: str = "grid",
        rules: str | None = None,
        first: str | None = None,
        result: str | None = None,
        position: str | None = None,
        tags: Mapping[str, object] | None = None,
    ) -> None:
        record = Record(file="<moves>")
        stated = {"Variant": rules, "First": first, "Result": result, "FEN": position}
        pairs = [*(tags or {}).items(), *((name, value) for name, value in stated.items() if value is not None)]
        record.written_tags = [Tag(valid_name(name), str(value)) for name, value in pairs]
        if isinstance(moves, str):
            parse_into(record, "upgn", moves, None)
        else:
            record.main.moves = [Move(PASS) if str(move) == "--" else Move(text=str(move)) for move in moves]
        source = text_source("", Options.from_text(notation=notation), Notes())
        prepare(record, source.options, source.notes)
        finish(record, source.options.notation, source)
        if record.fault:
            raise Problem.of(record, record.fault).error()
        if "result" in source.notes.said:
            raise InvalidGame(f"the result is 1-0, 0-1, 1/2-1/2 or *, not {record.tags['ResultText']!r}", "bad-tag")
        self._record = record

    @classmethod
    def _of(cls, record: Record) -> "Game":
        game = cls.__new__(cls)
        game._record = record
        return game

    @property
    def tags(self) -> Mapping[str, str]:
        """Read-only; see `with_tags`."""
        return MappingProxyType(all_tags(self._record))

    @property
    def moves(self) -> list[str]:
        """The main line in `grid` (recursive games: 5-3-7), without lost turns."""
        names = default_spellings(self._record.rules.levels)
        return [names[square] for square in self._record.main.squares]

    @property
    def comments(self) -> dict[int, list[str]]:
        """The main line's comments by ply; ply 0 is before the first move."""
        found, ply = {0: list(self._record.main.comments)}, 0
        for move in self._record.main.moves:
            ply += move.square != PASS
            found.setdefault(ply, []).extend(move.comments)
        return {ply: comments for ply, comments in found.items() if comments}

    @property
    def result(self) -> str:
        """1-0 if X won, whoever started; 0-1, 1/2-1/2, or *."""
        return RESULTS[self._record.result]

    @property
    def rules(self) -> str:
        return str(self._record.rules)

    @property
    def finished(self) -> bool:
        """Whether the board decides the result, as against a resignation or an abandoned game."""
        return self._record.finished

    def position(self, ply: int | None = None) -> Position:
        """The position after that many marks; by default the last."""
        squares = self._record.main.squares
        ply = len(squares) if ply is None else ply
        if not 0 <= ply <= len(squares):
            raise UtttError(f"there is no ply {ply}: the game has {len(squares)}")
        return Position._of(positions(self._record)[ply], squares[ply - 1] if ply else None)

    def with_tags(self, **tags: object) -> "Game":
        """A copy with these tags set, or removed where the value is None."""
        if fixed := {name.lower() for name in tags} & {name.lower() for name in STRUCTURAL}:
            raise UtttError(f"{min(fixed)} is part of the game itself; build a new Game to change it")
        kept = {name: value for name, value in (self._record.tags | tags).items() if value is not None}
        return Game._of(replace(self._record, tags=Game(tags={**kept, "Result": "*"})._record.tags))

    def upgn(self, notation: str = "grid") -> str:
        """The canonical text."""
        return game_text(self._record, notation_named(notation).name).removesuffix("\n")

    def save(self, path: str | os.PathLike[str], ply: int | None = None) -> None:
        """By the name: the viewer (.html), an animation (.gif), or the position after `ply` (.svg, .png)."""
        from ..render import board_figure, canvas, viewer

        kind, record = canvas.image_kind(os.fspath(path), ("html", "gif", "svg", "png")), self._record
        shown, title = self.position(ply), game_title(record)
        with whole_file(path) as stream:
            if kind == "html":
                stream.write(viewer.viewer_page(record).encode())
            elif kind == "gif":
                board_figure.write_gif(
                    positions(record)[: None if ply is None else ply + 1], record.main.squares[:ply], title, stream
                )
            else:
                canvas.save(board_figure.position_figure(shown._state, shown._last, title), stream, kind)

    def _movetext(self) -> str:
        return movetext(self._record.main, reading("grid", self._record.rules.levels))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (self.tags, self._movetext()) == (other.tags, other._movetext())

    def __hash__(self) -> int:
        return hash(self._movetext())

    def __repr__(self) -> str:
        players = " - ".join(repr(self._record.tags.get(side, "?")) for side in SIDES)
        return f"<Game {players}, {self.result}, {self._record.plies} plies>"

    def __str__(self) -> str:
        return self.upgn()

    def _repr_html_(self) -> str:
        from html import escape

        from ..render.viewer import viewer_page

        style, page = "width:100%;height:720px;border:0", escape(viewer_page(self._record))
        return f'<iframe title="Game" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    def _repr_svg_(self) -> str:
        return self.position()._repr_svg_()
