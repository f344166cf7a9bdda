"""The public class `Position`: one state of the board, which can be queried, played on, printed and drawn."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..basics.errors import InvalidGame
from ..game.rules import parse_rules
from ..game.squares import BOARD_NAMES
from ..game.state import RESULTS, SIDES, State
from ..notations.moves import default_square_names, get_notation, notation_for_levels
from ..notations.positions import format_position, read_position
from ..referee.messages import illegal_move_message
from ..render.board_text import board_text
from ..render.saving import Diagram, PictureOptions, save_picture
from ..render.text_format import describe_turn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Indexed by `State.owner`.
_OWNER_NAMES = (None, "X", "O", "drawn")


class Position:
    """A position of the game. It cannot be changed: `play` returns a new one.

    `text` is a position in any position notation, or a drawn grid. Without it, the board is empty. Raises UtttError if
    the text is not a position, or is one that cannot arise under these rules.

    >>> position = uttt.Position("9/9/9/3O5/4X4/9/9/9/9 X 7")
    >>> position.turn, position.result, position.legal_moves[:3]
    ('X', '*', ['a9', 'b9', 'c9'])
    """

    def __init__(self, text: str | None = None, *, rules: str = "standard") -> None:
        rule_set = parse_rules(rules)
        self._state = State(rule_set) if text is None else read_position(text, rule_set)
        self._last: int | None = None  # the square of the move that led here, if it is known
        self._notation = "grid"  # the notation that its diagrams are labelled in

    @classmethod
    def _from_state(cls, state: State, last: int | None = None, notation: str = "grid") -> "Position":
        position = cls.__new__(cls)
        position._state = state
        position._last = last
        position._notation = notation
        return position

    @property
    def rules(self) -> str:
        """The rule set: "standard", or the variant words in alphabetical order."""
        return str(self._state.rules)

    @property
    def turn(self) -> str:
        """The side to move: "X" or "O"."""
        return SIDES[self._state.turn]

    @property
    def result(self) -> str:
        """The result on the board: "1-0", "0-1", "1/2-1/2", or "*" while the game goes on."""
        return RESULTS[self._state.result]

    @property
    def legal_moves(self) -> list[str]:
        """The legal moves in `grid` notation. They are sorted by board and then by cell, both from the top left."""
        names = default_square_names(self._state.rules.levels)
        return [names[square] for square in self._state.legal_moves()]

    @property
    def boards(self) -> dict[str, str | None]:
        """Who has won each small board, by its name such as "top-left": "X", "O", "drawn", or None if it is open."""
        return {name: _OWNER_NAMES[self._state.owner(node)] for node, name in enumerate(BOARD_NAMES, 1)}

    def play(self, move: str, notation: str = "grid") -> "Position":
        """Return the position after a move. Raises InvalidGame if the move is illegal, or is not one in this notation.

        >>> uttt.Position().play("5-5", notation="board-cell").play("d6").text()
        '9/9/9/3O5/4X4/9/9/9/9 X 7'
        """
        state = self._state
        move_notation = notation_for_levels(get_notation(notation).name, state.rules.levels)
        square = move_notation.parse(str(move))
        if square is None:
            raise InvalidGame(f"{move!r} is not a move in {move_notation.name} notation")
        if code := state.move_error(square):
            message = illegal_move_message(
                code, square, self._last, state.turn, state.target, state.result, state.rules, move_notation
            )
            raise InvalidGame(message, code)
        return Position._from_state(state.play(square), square, self._notation)

    def text(self, notation: str = "ufen") -> str:
        """Return the position in one of the position notations. Raises UtttError if that one cannot express it.

        >>> uttt.Position().play("e5").text("board-fen")
        '9/9/9/9/4x4/9/9/9/9 o 4'
        """
        return format_position(self._state, notation)

    def figure(self) -> "Figure":
        """Return a matplotlib figure of the board.

        >>> uttt.Position().play("e5").figure().savefig("position.png")
        """
        from ..render.board_figure import position_figure

        return position_figure(self._state, self._last, notation=self._notation)

    def save(self, path: str | os.PathLike[str], *, size: int | None = None, arrows: Iterable[str] = ()) -> None:
        """Save a picture of the board, as .svg or .png. `size` is its width in pixels.

        An arrow such as "e5>d6" goes from one square to another. An arrow such as "d6" goes from that square to the
        board which a mark there would send the opponent to. Raises UtttError for another extension or a bad arrow.

        >>> uttt.Position().play("e5").save("position.png", size=800, arrows=["d6"])
        """
        diagram = Diagram(self._state, self._last, self._notation)
        save_picture(diagram, "", os.fspath(path), PictureOptions(size, tuple(arrows)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and (self.rules, self._state.key()) == (other.rules, other._state.key())

    def __hash__(self) -> int:
        return hash(self._state.key())

    def __repr__(self) -> str:
        rules = f", rules={self.rules!r}" if self._state.rules.bits else ""
        return f"Position({self.text()!r}{rules})"

    def __str__(self) -> str:
        return f"{board_text(self._state, self._last, self._notation)}\n{describe_turn(self._state)}"

    def _repr_svg_(self) -> str:
        from ..render.figure_style import svg_text

        return svg_text(self.figure())
