"""Speaks the protocol of CodinGame's Ultimate Tic-Tac-Toe contest, both as the runner and as a bot.

Each turn, the runner sends the opponent's last move, the number of legal moves, and those moves, one per line. The bot
answers with one of them. A move is "ROW COL" on the whole grid, counted from 0.
"""

import os
import re
from collections.abc import Iterator
from itertools import islice

from ..basics.errors import UtttError
from ..engine.engine import round_for_display
from ..game.rules import Rules
from ..game.squares import row_column
from ..game.state import State
from .clocks import DEFAULT_MOVE_TIME, MOVE_TIME_VARIABLE, Clock, TimeControl
from .engine_bot import EngineBot
from .player_adapters import Turn
from .program_adapter import BotAnswer, ProgramAdapter, parse_number_pair

_MOVE_TEXTS = ["{} {}".format(*row_column(square)) for square in range(81)]
_SQUARES_BY_TEXT = {text: square for square, text in enumerate(_MOVE_TEXTS)}
_NO_LAST_MOVE = "-1 -1"
# As on CodinGame, a bot's first move may take this many times as long as its others.
_FIRST_MOVE_TIME_FACTOR = 10
FOLLOW_THE_LIST_ADVICE = (
    "To allow that, have it play the listed move whenever the list has only one. That changes nothing on CodinGame."
)


class CodinGameAdapter(ProgramAdapter):
    protocol = "codingame"
    notation = "row-col"
    example_answer = "4 4"
    usual_rules = "most-boards"
    owner = "CodinGame"
    strict_answer = "[0-9]+ [0-9]+( .*)?"
    strict_answer_rule = "the row must start the line, and one space must stand before the column and before a message"
    # The bot is told only the last move, so it must take part in the opening. Each opening move is forced on it by
    # listing no other legal move.
    is_asked_in_openings = True

    @staticmethod
    def unsupported_feature(rules: Rules, start: State | None) -> str:
        if start:
            return "a start position"
        return "lost turns or recursive games" if rules.lose_turn or rules.recursive else ""

    @staticmethod
    def new_clock(time_control: TimeControl) -> Clock:
        clock = time_control.new_clock()
        if clock.is_fixed:
            clock.time_left *= _FIRST_MOVE_TIME_FACTOR
        return clock

    def format_request(self, turn: Turn) -> str:
        squares = turn.state.legal_moves() if turn.opening_move is None else [turn.opening_move]
        legal_moves = [_MOVE_TEXTS[square] for square in squares]
        self.rng.shuffle(legal_moves)
        last_move = _MOVE_TEXTS[turn.squares[-1]] if turn.squares else _NO_LAST_MOVE
        return "\n".join([last_move, str(len(legal_moves)), *legal_moves, ""])

    def read_answer(self, lines: Iterator[str]) -> BotAnswer:
        return parse_number_pair(next(lines))

    @staticmethod
    def serve(bot: EngineBot, lines: Iterator[str]) -> None:
        clock = _assumed_clock(bot.move_time)
        state = State(bot.rules)
        for last_move in lines:
            if last_move != _NO_LAST_MOVE:
                state = state.play(_parse_legal_square(last_move, state))
            count = next(lines, "")
            if not re.fullmatch("[1-9][0-9]?", count) or state.result:
                raise UtttError(f"expected the number of legal moves under {bot.rules} rules, but got {count[:40]!r}")
            offered_moves = [_parse_legal_square(text, state) for text in islice(lines, int(count))]
            if len(offered_moves) < int(count):
                return  # the input has ended
            if len(offered_moves) == 1:
                square = offered_moves[0]
                bot.send(_MOVE_TEXTS[square])
            else:
                search = bot.choose_among(offered_moves, state, clock)
                square = search.line[0]
                bot.send(f"{_MOVE_TEXTS[square]} eval={round_for_display(search).value:.2f} nodes={search.nodes}")
            state = state.play(square)


def _assumed_clock(own_move_time: int | None) -> Clock | None:
    """Return the clock for our own bot, which this protocol tells nothing about time.

    It has CodinGame's time unless it has a limit of its own. It never takes longer than `uttt match` says it may.
    """
    limits = [] if own_move_time else [DEFAULT_MOVE_TIME]
    match_move_time = os.environ.get(MOVE_TIME_VARIABLE, "")
    if match_move_time.isdecimal():
        limits.append(int(match_move_time))
    return Clock.fixed(min(limits)) if limits else None


def _parse_legal_square(text: str, state: State) -> int:
    if text not in _SQUARES_BY_TEXT or state.move_error(_SQUARES_BY_TEXT[text]):
        raise UtttError(f"{text[:40]!r} is not the ROW COL of a legal move under {state.rules} rules")
    return _SQUARES_BY_TEXT[text]
