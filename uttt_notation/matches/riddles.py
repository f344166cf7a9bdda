"""The protocol of Riddles.io: each turn gives the whole field, and the answer is place_move COL ROW."""

from collections.abc import Iterator, Mapping

from ..basics.errors import UtttError
from ..formats.boards.signs import BY_ROWS, Key
from ..game.rules import Rules
from ..game.squares import row_column
from ..game.state import ANYWHERE, O_WINS, X_WINS, State, state_from_marks
from .clocks import DEFAULT_MOVE_TIME, Clock, TimeControl
from .engine_bot import EngineBot
from .player_adapters import Turn
from .program_adapter import ProgramAdapter, pair_and_message

_BANK = 10_000
_PLAYABLE = "-1"
_OWNERS = {X_WINS: "0", O_WINS: "1"}


class Riddles(ProgramAdapter):
    protocol, notation, example = "riddles", "col-row", "place_move 4 4"

    @staticmethod
    def unsupported_feature(rules: Rules, start: State | None) -> str:
        return "marks in won boards, or recursive games" if rules.won_boards_take_marks or rules.recursive else ""

    @staticmethod
    def clock(timing: TimeControl) -> Clock:
        bank = timing.bank or max(_BANK, timing.increment)
        return Clock(bank, timing.increment, bank)

    def get_ready(self) -> None:
        clock = self.clock(self.timing)
        settings = {
            "player_names": "player0,player1",
            "your_bot": f"player{self.side}",
            "timebank": clock.cap,
            "time_per_move": clock.increment,
            "your_botid": self.side,
        }
        self.process.send("".join(f"settings {name} {value}\n" for name, value in settings.items()))

    def question(self, turn: Turn) -> str:
        state = turn.state
        x, o, legal = state.marks(0), state.marks(1), state.legal_mask()
        field = ["0" if x >> square & 1 else "1" if o >> square & 1 else "." for square in BY_ROWS]
        owners = [_OWNERS.get(state.owner(1 + board), ".") for board in range(9)]
        boards = [_PLAYABLE if legal >> 9 * board & 511 else owner for board, owner in enumerate(owners)]
        return (
            f"update game round {(x | o).bit_count() // 2 + 1}\n"
            f"update game field {','.join(field)}\n"
            f"update game macroboard {','.join(boards)}\n"
            f"action move {turn.clock.left:.0f}\n"
        )

    def answer(self, lines: Iterator[str]) -> tuple[str | None, dict[str, str], str]:
        return pair_and_message("place_move +", next(lines))

    @staticmethod
    def serve(bot: EngineBot, lines: Iterator[str]) -> None:
        told: dict[str, str] = {}
        for line in lines:
            match line.split():
                case ["settings", name, value] | ["update", "game", name, value]:
                    told[name] = value
                case ["action", "move", left]:
                    try:
                        state = _position(told, bot.rules)
                        clock = Clock(int(left), int(told.get("time_per_move", DEFAULT_MOVE_TIME)))
                    except (KeyError, ValueError) as error:
                        raise UtttError(f"the settings and updates give no position to move in: {error}") from None
                    row, column = row_column(bot.think(state, clock).line[0])
                    bot.say(f"place_move {column} {row}")


def _position(told: Mapping[str, str], rules: Rules) -> State:
    x, o = Key("0", "1", BY_ROWS).marks(told["field"].split(","))
    boards = told["macroboard"].split(",")
    target = 1 + boards.index(_PLAYABLE) if boards.count(_PLAYABLE) == 1 else ANYWHERE
    state = state_from_marks(rules, x, o, ("0", "1").index(told["your_botid"]), target, {})
    if state.result:
        raise ValueError("the game is over")
    return state
