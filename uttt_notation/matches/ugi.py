"""The Universal Game Interface, as a runner speaks it."""

from collections.abc import Iterator
from itertools import groupby

from ..game.state import State
from ..notations.moves import default_square_names
from ..notations.positions import to_ufen, to_ugi_position
from . import ugi_bot
from .player_adapters import Turn
from .program_adapter import ProgramAdapter

_GREETING_MS = 10_000
_INFO_NAMES = ("depth", "seldepth", "multipv", "score", "nodes", "nps", "time", "hashfull", "tbhits", "pv", "currmove")


class Ugi(ProgramAdapter):
    protocol, notation, example = "ugi", "grid", "bestmove e5"
    serve = staticmethod(ugi_bot.serve)

    def get_ready(self) -> None:
        for question, answer in (("ugi\n", "ugiok"), ("uginewgame\nisready\n", "readyok")):
            next(line for line in self.ask(question, _GREETING_MS) if line == answer)

    def question(self, turn: Turn) -> str:
        names = default_square_names(turn.state.rules.levels)
        start = turn.start
        position = "startpos" if start == State(start.rules) else f"fen {to_ugi_position(start) or to_ufen(start)}"
        if turn.squares:
            position += " moves " + " ".join([names[square] for square in turn.squares])
        x, o = turn.clocks
        limits = f"p1time {x.left:.0f} p2time {o.left:.0f} p1inc {x.increment} p2inc {o.increment}"
        return f"position {position}\ngo {f'movetime {turn.clock.increment}' if turn.clock.is_fixed else limits}\n"

    def answer(self, lines: Iterator[str]) -> tuple[str | None, dict[str, str], str]:
        figures: dict[str, str] = {}
        remark = ""
        while (words := next(lines).split())[:1] != ["bestmove"]:
            if words[:2] == ["info", "string"]:
                remark = " ".join(words[2:])
            elif words[:1] == ["info"] and (said := _figures(words[1:])).pop("multipv", "1") == "1":
                figures = said if "score" in said or "mate" in said else figures | said
        return next(iter(words[1:]), None), figures, remark

    def leave(self) -> str:
        self.process.send("quit\n")
        self.process.wait()
        return super().leave()


def _figures(words: list[str]) -> dict[str, str]:
    """Those of an info line. "score cp 35" gives `score`, and "score mate 3" gives `mate`."""
    words = words[: words.index("string")] if "string" in words else words
    figures, name = {}, ""
    for is_name, run in groupby(words, _INFO_NAMES.__contains__):
        values = list(run)
        if is_name:
            name = values[-1]
        elif name == "score" and len(values) > 1:
            figures["mate" if values[0] == "mate" else "score"] = values[1]
        elif name and name != "currmove":
            figures[name] = " ".join(values) if name == "pv" else values[0]
    return figures
