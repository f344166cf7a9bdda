"""Speaks the runner's side of the Universal Game Interface (UGI), which is modelled on UCI for chess engines.

Each turn, the runner sends "position ..." and "go ...". The bot may write "info" lines, and then answers
"bestmove e5". ugi_bot.py has the bot's side.
"""

from collections.abc import Iterator
from itertools import groupby

from ..game.state import State
from ..notations.moves import default_square_names
from ..notations.positions import to_ufen, to_ugi_position
from . import ugi_bot
from .player_adapters import Turn
from .program_adapter import BotAnswer, ProgramAdapter

# Each step of the handshake is a request and the line that confirms it. A step may take this many milliseconds.
_HANDSHAKE = ("ugi\n", "ugiok"), ("uginewgame\nisready\n", "readyok")
_HANDSHAKE_TIME = 10_000

_INFO_KEYWORDS = frozenset(
    ("depth", "seldepth", "multipv", "score", "nodes", "nps", "time", "hashfull", "tbhits", "pv", "currmove")
)


class UgiAdapter(ProgramAdapter):
    protocol = "ugi"
    notation = "grid"
    example_answer = "bestmove e5"
    serve = staticmethod(ugi_bot.serve)

    def start(self) -> None:
        for request, confirmation in _HANDSHAKE:
            for line in self.ask(request, _HANDSHAKE_TIME):
                if line == confirmation:
                    break

    def format_request(self, turn: Turn) -> str:
        start = turn.start
        position = "startpos" if start == State(start.rules) else f"fen {to_ugi_position(start) or to_ufen(start)}"
        if turn.squares:
            square_names = default_square_names(turn.state.rules.levels)
            position += " moves " + " ".join([square_names[square] for square in turn.squares])
        if turn.clock.is_fixed:
            limits = f"movetime {turn.clock.increment}"
        else:
            x_clock, o_clock = turn.clocks
            limits = f"p1time {x_clock.time_left:.0f} p2time {o_clock.time_left:.0f}"
            limits += f" p1inc {x_clock.increment} p2inc {o_clock.increment}"
        return f"position {position}\ngo {limits}\n"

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
