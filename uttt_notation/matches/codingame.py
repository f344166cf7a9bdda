"""CodinGame's protocol: each turn gives the opponent's last move and the legal ones, as ROW COL."""

from collections.abc import Iterator
from itertools import islice

from ..basics.errors import UtttError
from ..engine.engine import round_for_display
from ..game.rules import Rules
from ..game.squares import row_column
from ..game.state import State
from .clocks import DEFAULT_MOVE_TIME, Clock, TimeControl
from .engine_bot import EngineBot
from .player_adapters import Turn
from .program_adapter import ProgramAdapter, pair_and_message

_TEXTS = ["{} {}".format(*row_column(square)) for square in range(81)]
_SQUARES = {text: square for square, text in enumerate(_TEXTS)}
_NO_MOVE = "-1 -1"
_FIRST_REPLY = 10


class CodinGame(ProgramAdapter):
    protocol, notation, example = "codingame", "row-col", "4 4"
    # It is told only the last move, so an opening is forced by listing one legal move.
    is_asked_in_openings = True

    @staticmethod
    def unsupported_feature(rules: Rules, start: State | None) -> str:
        if start:
            return "a start position"
        return "lost turns or recursive games" if rules.lose_turn or rules.recursive else ""

    @staticmethod
    def clock(timing: TimeControl) -> Clock:
        clock = timing.clock()
        clock.left *= _FIRST_REPLY if clock.is_fixed else 1
        return clock

    def question(self, turn: Turn) -> str:
        legal = [_TEXTS[square] for square in (turn.state.legal_moves() if turn.forced is None else [turn.forced])]
        self.chance.shuffle(legal)
        last = _TEXTS[turn.squares[-1]] if turn.squares else _NO_MOVE
        return "\n".join([last, str(len(legal)), *legal, ""])

    def answer(self, lines: Iterator[str]) -> tuple[str | None, dict[str, str], str]:
        return pair_and_message("", next(lines))

    @staticmethod
    def serve(bot: EngineBot, lines: Iterator[str]) -> None:
        state = State(bot.rules)
        for last in lines:
            state = state if last == _NO_MOVE else state.play(_legal_square(last, state))
            count = next(lines, "")
            if not count.isdecimal() or state.result:
                raise UtttError(f"expected how many moves are legal under {bot.rules} rules, not {count[:40]!r}")
            listed = [_legal_square(text, state) for text in islice(lines, min(int(count), 81))]
            if len(listed) == 1:
                square, message = listed[0], ""
            else:
                found = bot.think(state, None if bot.move_time else TimeControl(DEFAULT_MOVE_TIME, None, 0).clock())
                square, message = found.line[0], f" eval={round_for_display(found).value:.2f} nodes={found.work}"
            bot.say(_TEXTS[square] + message)
            state = state.play(square)


def _legal_square(text: str, state: State) -> int:
    if text not in _SQUARES or state.move_error(_SQUARES[text]):
        raise UtttError(f"{text[:40]!r} is not the ROW COL of a legal move under {state.rules} rules")
    return _SQUARES[text]
