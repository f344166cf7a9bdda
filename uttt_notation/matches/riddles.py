"""Speaks the protocol of the Riddles.io contest and its older dialect, TheAIGames, both as the runner and as a bot.

The runner first sends lines of settings. Each turn it then sends the `field` (all 81 squares, row by row), the
`macroboard` (the nine boards) and "action move TIME". The bot answers "place_move COL ROW".

On Riddles.io, X is player 0, O is player 1, and an empty square is a full stop. On TheAIGames they are 1, 2 and 0.
"""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from ..basics.errors import UtttError
from ..game.rules import Rules
from ..game.squares import ALL_NINE, row_column, square_at
from ..game.state import ANYWHERE, O_WINS, X_WINS, O, State, X, state_from_marks
from .clocks import DEFAULT_MOVE_TIME, Clock, TimeControl
from .engine_bot import EngineBot
from .player_adapters import Forfeit, Reply, Turn
from .program_adapter import BotAnswer, ProgramAdapter, parse_number_pair

# The protocol always has a time bank. This is its size in milliseconds, if the match has none.
_DEFAULT_BANK = 10_000

# The macroboard's symbol for a board that may be played in.
_PLAYABLE = "-1"
_FIELD_SQUARES = [square_at(row, column) for row in range(9) for column in range(9)]


class RiddlesAdapter(ProgramAdapter):
    protocol = "riddles"
    notation = "col-row"
    example_answer = "place_move 4 4"
    owner = "Riddles.io"
    strict_answer = "place_move [0-9]+ [0-9]+ *"
    strict_answer_rule = "an answer must be exactly three words, with one space between them and none before"
    # The ids of X and O. They also stand for those players' marks and boards.
    player_ids: ClassVar[tuple[str, str]] = "0", "1"
    empty_symbol: ClassVar[str] = "."
    dialect_advice: ClassVar[str] = "If it takes 0 for an empty square, as older bots do, name the protocol theaigames"
    _answer_count = 0

    @staticmethod
    def unsupported_feature(rules: Rules, start: State | None) -> str:
        return "marks in won boards, or recursive games" if rules.won_boards_take_marks or rules.recursive else ""

    @staticmethod
    def new_clock(time_control: TimeControl) -> Clock:
        bank = time_control.bank or max(_DEFAULT_BANK, time_control.increment)
        return Clock(bank, time_control.increment, cap=bank)

    def start(self) -> None:
        clock = self.new_clock(self.setup.time_control)
        own_id = self.player_ids[self.setup.side]
        settings = {
            "player_names": ",".join(f"player{player_id}" for player_id in self.player_ids),
            "your_bot": f"player{own_id}",
            "timebank": clock.cap,
            "time_per_move": clock.increment,
            "your_botid": own_id,
        }
        self.process.send("".join(f"settings {name} {value}\n" for name, value in settings.items()))

    def request_move(self, turn: Turn) -> Reply:
        self._answer_count += 1
        try:
            return super().request_move(turn)
        except Forfeit as forfeit:
            if self._answer_count == 1:
                forfeit.cause += f"{'' if forfeit.cause.endswith('?') else '.'} {self.dialect_advice}"
            raise

    def format_request(self, turn: Turn) -> str:
        state = turn.state
        x_id, o_id = self.player_ids
        empty = self.empty_symbol
        x_marks, o_marks = state.marks(X), state.marks(O)
        field = [
            x_id if x_marks >> square & 1 else o_id if o_marks >> square & 1 else empty for square in _FIELD_SQUARES
        ]
        legal_squares = state.legal_mask()
        owners = [{X_WINS: x_id, O_WINS: o_id}.get(state.owner(1 + board), empty) for board in range(9)]
        boards = [_PLAYABLE if (legal_squares >> 9 * board) & ALL_NINE else owner for board, owner in enumerate(owners)]
        updates = {
            **self.move_counters((x_marks | o_marks).bit_count()),
            "field": ",".join(field),
            "macroboard": ",".join(boards),
        }
        update_lines = "".join(f"update game {name} {value}\n" for name, value in updates.items())
        return f"{update_lines}action move {turn.clock.time_left:.0f}\n"

    @staticmethod
    def move_counters(mark_count: int) -> dict[str, int]:
        """Return the updates that say how far the game has come."""
        return {"round": mark_count // 2 + 1}

    def read_answer(self, lines: Iterator[str]) -> BotAnswer:
        return parse_number_pair(next(lines), prefix_pattern="place_move +")

    @staticmethod
    def serve(bot: EngineBot, lines: Iterator[str]) -> None:
        received: dict[str, str] = {}  # the latest value of each setting and update
        for line in lines:
            match line.split():
                case ["settings", name, value] | ["update", "game", name, value]:
                    received[name] = value
                case ["action", "move", time_left]:
                    try:
                        state = _parse_position(received, bot.rules)
                        clock = Clock(int(time_left), int(received.get("time_per_move", DEFAULT_MOVE_TIME)))
                    except (KeyError, ValueError) as error:
                        raise UtttError(f"the settings and updates give no position to move in: {error}") from None
                    row, column = row_column(bot.think(state, clock).line[0])
                    bot.send(f"place_move {column} {row}")


class TheAiGamesAdapter(RiddlesAdapter):
    protocol = "theaigames"
    owner = "TheAIGames"
    strict_answer = "place_move [0-9]+ [0-9]+( .*)?"
    strict_answer_rule = "an answer must have one space between its words, and none before"
    player_ids = "1", "2"
    empty_symbol = "0"
    dialect_advice = "If it takes a full stop for an empty square, name the protocol riddles"
    usual_move_time = 500

    @staticmethod
    def move_counters(mark_count: int) -> dict[str, int]:
        return RiddlesAdapter.move_counters(mark_count) | {"move": mark_count + 1}


def _parse_position(received: Mapping[str, str], rules: Rules) -> State:
    """Return the position in which the bot is to move. Raises KeyError or ValueError if `received` gives none."""
    field = received["field"].split(",")
    # The settings of the two dialects can be alike. But a field in which a move is wanted has an empty square.
    dialect = RiddlesAdapter if RiddlesAdapter.empty_symbol in field else TheAiGamesAdapter
    if len(field) != 81 or not set(field) <= {*dialect.player_ids, dialect.empty_symbol}:
        raise ValueError("the field must have 81 values, each of them a player's id or the sign of an empty square")
    x_marks, o_marks = (
        sum(1 << square for square, symbol in zip(_FIELD_SQUARES, field, strict=True) if symbol == player_id)
        for player_id in dialect.player_ids
    )
    boards = received["macroboard"].split(",")
    target = 1 + boards.index(_PLAYABLE) if boards.count(_PLAYABLE) == 1 else ANYWHERE
    side = dialect.player_ids.index(received["your_botid"])
    state = state_from_marks(rules, x_marks, o_marks, side, target, {})
    if state.result:
        raise ValueError("the game is over")
    return state
