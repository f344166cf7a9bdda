"""Speaks the protocol of the Riddles.io contest, both as the runner and as a bot.

The runner first sends lines of settings. Each turn it then sends the `field` (all 81 squares, row by row), the
`macroboard` (the nine boards) and "action move TIME". The bot answers "place_move COL ROW". X is player 0, and O is
player 1.
"""

from collections.abc import Iterator, Mapping

from ..basics.errors import UtttError
from ..formats.boards.signs import BY_ROWS, BoardEncoding
from ..game.rules import Rules
from ..game.squares import ALL_NINE, row_column
from ..game.state import ANYWHERE, O_WINS, X_WINS, O, State, X, state_from_marks
from .clocks import DEFAULT_MOVE_TIME, Clock, TimeControl
from .engine_bot import EngineBot
from .player_adapters import Turn
from .program_adapter import BotAnswer, ProgramAdapter, parse_number_pair

# The protocol always has a time bank. This is its size in milliseconds, if the match has none.
_DEFAULT_BANK = 10_000

# The symbols in the field and the macroboard. A board that may be played in is _PLAYABLE.
_X_SYMBOL, _O_SYMBOL, _EMPTY, _PLAYABLE = "0", "1", ".", "-1"
_SYMBOLS_BY_WINNER = {X_WINS: _X_SYMBOL, O_WINS: _O_SYMBOL}


class RiddlesAdapter(ProgramAdapter):
    protocol = "riddles"
    notation = "col-row"
    example_answer = "place_move 4 4"

    @staticmethod
    def unsupported_feature(rules: Rules, start: State | None) -> str:
        return "marks in won boards, or recursive games" if rules.won_boards_take_marks or rules.recursive else ""

    @staticmethod
    def new_clock(time_control: TimeControl) -> Clock:
        bank = time_control.bank or max(_DEFAULT_BANK, time_control.increment)
        return Clock(bank, time_control.increment, cap=bank)

    def start(self) -> None:
        clock = self.new_clock(self.time_control)
        settings = {
            "player_names": "player0,player1",
            "your_bot": f"player{self.side}",
            "timebank": clock.cap,
            "time_per_move": clock.increment,
            "your_botid": self.side,
        }
        self.process.send("".join(f"settings {name} {value}\n" for name, value in settings.items()))

    def format_request(self, turn: Turn) -> str:
        state = turn.state
        x_marks, o_marks = state.marks(X), state.marks(O)
        field = [
            _X_SYMBOL if x_marks >> square & 1 else _O_SYMBOL if o_marks >> square & 1 else _EMPTY for square in BY_ROWS
        ]
        legal_squares = state.legal_mask()
        owners = [_SYMBOLS_BY_WINNER.get(state.owner(1 + board), _EMPTY) for board in range(9)]
        boards = [_PLAYABLE if (legal_squares >> 9 * board) & ALL_NINE else owner for board, owner in enumerate(owners)]
        round_number = (x_marks | o_marks).bit_count() // 2 + 1
        return (
            f"update game round {round_number}\n"
            f"update game field {','.join(field)}\n"
            f"update game macroboard {','.join(boards)}\n"
            f"action move {turn.clock.time_left:.0f}\n"
        )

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


def _parse_position(received: Mapping[str, str], rules: Rules) -> State:
    """Return the position in which the bot is to move. Raises KeyError or ValueError if `received` gives none."""
    x_marks, o_marks = BoardEncoding(_X_SYMBOL, _O_SYMBOL, BY_ROWS).decode(received["field"].split(","))
    boards = received["macroboard"].split(",")
    target = 1 + boards.index(_PLAYABLE) if boards.count(_PLAYABLE) == 1 else ANYWHERE
    side = (_X_SYMBOL, _O_SYMBOL).index(received["your_botid"])
    state = state_from_marks(rules, x_marks, o_marks, side, target, {})
    if state.result:
        raise ValueError("the game is over")
    return state
