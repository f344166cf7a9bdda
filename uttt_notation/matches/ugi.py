"""Speaks the runner's side of the Universal Game Interface (UGI), which is modelled on UCI for chess engines.

Each turn, the runner sends "position ..." and "go ...". The bot may write "info" lines, and then answers
"bestmove e5". ugi_bot.py has the bot's side.
"""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from ..basics.errors import UtttError
from ..basics.text import join_names
from ..game.state import State
from ..notations.moves import default_square_names
from ..notations.positions import to_ufen, to_ugi_position
from . import ugi_bot
from .clocks import Clock, TimeControl
from .player_adapters import ILLEGAL_MOVE, Forfeit, Reply, Turn
from .program_adapter import BotAnswer, ProgramAdapter

# A bot has this many milliseconds for each step of the handshake, and for a query.
_HANDSHAKE_TIME = 10_000
_QUERY_TIME = 2000
# A bot that plays by nodes or depth is taken to hang after this many milliseconds.
_UNTIMED_MOVE_TIME = 60_000

_OPTION_DECLARATION = re.compile(r"option\s+name\s+(?P<name>.+?)\s+type\s.*")
_ILLEGAL_POSITION = "position startpos moves e5 e5\n"

_INFO_KEYWORDS = frozenset(
    ("depth", "seldepth", "multipv", "score", "nodes", "nps", "time", "hashfull", "tbhits", "pv", "currmove")
)


class UgiAdapter(ProgramAdapter):
    protocol = "ugi"
    notation = "grid"
    example_answer = "bestmove e5"
    owner = "cutegames"
    strict_answer = " *bestmove +[^ ]+ *"
    strict_answer_rule = "that line must be exactly two words"
    strict_margin = 10
    serve = staticmethod(ugi_bot.serve)

    @staticmethod
    def new_clock(time_control: TimeControl) -> Clock:
        return Clock.fixed(_UNTIMED_MOVE_TIME) if time_control.is_untimed else time_control.new_clock()

    def start(self) -> None:
        """Greet the bot and set its options. Raises UtttError if it lists its options, and lacks one of those."""
        greeting = self._ask_until("ugi\n", "ugiok")
        declared = [match["name"] for match in map(_OPTION_DECLARATION.fullmatch, greeting) if match]
        settings = ""
        for name, value in self.setup.options.items():
            if declared and name.lower() not in map(str.lower, declared):
                raise UtttError(f"{self.setup.name} has no option {name!r}; it has {join_names(declared, limit=20)}")
            settings += f"setoption name {name} value {value}\n"
        self._ask_until(f"{settings}uginewgame\nisready\n", "readyok")

    def _ask_until(self, request: str, confirmation: str) -> list[str]:
        """Send a request and wait for its confirmation. Returns the lines before that which declare options."""
        lines = takewhile(confirmation.__ne__, self.ask(request, _HANDSHAKE_TIME))
        return list(dict.fromkeys(line for line in lines if line.startswith("option")))

    def request_move(self, turn: Turn) -> Reply:
        if self.setup.is_strict:
            self._check_queries(turn)
        return super().request_move(turn)

    def finish(self, turn: Turn) -> None:
        if self.setup.is_strict:
            self._check_queries(turn)
            self._query(_ILLEGAL_POSITION, "gameover")

    def _check_queries(self, turn: Turn) -> None:
        """Raise Forfeit unless each query gets the right response. cutegames needs them, as it knows no rules."""
        self._ask_until("isready\n", "readyok")
        position = _position_command(turn)
        for query, right_response in ugi_bot.query_responses(turn.state).items():
            response = self._query(position, query)
            has_no_right_response = query == "p1turn" and turn.state.result
            if response != right_response and not has_no_right_response:
                cause = (
                    f"answered 'query {query}' with {response!r:.60}, "
                    f"but under {turn.state.rules} rules the response is {right_response!r}"
                )
                raise Forfeit(ILLEGAL_MOVE, cause, f"{position}query {query}")

    def _query(self, position: str, query: str) -> str:
        """Send a position and a query, and return what follows the word "response"."""
        lines = map(str.split, self.ask(f"{position}query {query}\n", _QUERY_TIME))
        try:
            words = next(words for words in lines if words[:1] == ["response"])
        except Forfeit as forfeit:
            forfeit.cause += f". {self.owner} waits for a response to every query"
            raise
        return " ".join(words[1:])

    def format_request(self, turn: Turn) -> str:
        time_control = self.setup.time_control
        limits = [time_control.search_limit] if time_control.search_limit else []
        if not turn.clock.is_fixed:
            x_clock, o_clock = turn.clocks
            limits.append(f"p1time {x_clock.time_left:.0f} p2time {o_clock.time_left:.0f}")
            limits.append(f"p1inc {x_clock.increment} p2inc {o_clock.increment}")
        elif not time_control.is_untimed:
            limits.append(f"movetime {turn.clock.increment}")
        return f"{_position_command(turn)}go {' '.join(limits)}\n"

    def read_answer(self, lines: Iterator[str]) -> BotAnswer:
        """Read up to "bestmove". The metrics are those of the last "info" line with a score, and of any after it."""
        metrics: dict[str, str] = {}
        remark = ""
        while True:
            match next(lines).split():
                case ["bestmove", *moves]:
                    return BotAnswer(moves[0] if moves else None, metrics, remark)
                case ["info", "string", *words]:
                    remark = " ".join(words)
                case ["info", *words]:
                    new_metrics = _parse_info(words)
                    if new_metrics.pop("multipv", "1") == "1":  # any other line is about a second-best move
                        has_score = "score" in new_metrics or "mate" in new_metrics
                        metrics = new_metrics if has_score else metrics | new_metrics

    def close(self) -> str:
        self.process.send("quit\n")
        self.process.wait_for_exit()
        return super().close()


def _position_command(turn: Turn) -> str:
    start = turn.start
    position = "startpos" if start == State(start.rules) else f"fen {to_ugi_position(start) or to_ufen(start)}"
    if turn.squares:
        square_names = default_square_names(turn.state.rules.levels)
        position += " moves " + " ".join([square_names[square] for square in turn.squares])
    return f"position {position}\n"


def _parse_info(words: list[str]) -> dict[str, str]:
    """Return the metrics in the words of an "info" line. "score cp 35" gives `score`, and "score mate 3" `mate`."""
    if "string" in words:  # the rest of the line is free text
        words = words[: words.index("string")]
    metrics = {}
    keyword = ""
    for is_keyword, group in groupby(words, _INFO_KEYWORDS.__contains__):
        values = list(group)
        if is_keyword:
            keyword = values[-1]
        elif keyword == "score" and len(values) > 1:
            metrics["mate" if values[0] == "mate" else "score"] = values[1]
        elif keyword == "pv":
            metrics[keyword] = " ".join(values)
        elif keyword and keyword != "currmove":
            metrics[keyword] = values[0]
    return metrics
