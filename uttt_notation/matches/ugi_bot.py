"""The Universal Game Interface, as our own bot speaks it. It searches in a thread, so that it can always answer."""

import math
import threading
import time
from collections.abc import Iterator
from itertools import pairwise

from .. import __version__
from ..basics.errors import UtttError
from ..game.rules import parse_rules
from ..game.state import State, X
from ..kernel.search import UNLIMITED
from ..notations.moves import GRID
from ..notations.positions import read_position
from .clocks import DEFAULT_MOVE_TIME, Clock
from .engine_bot import EngineBot
from .player_adapters import Forfeit, Turn, square_of

_RESULTS = ("none", "p1win", "p2win", "draw")
_SUREST = 0.999
# A score in centipawns is the lead in Elo that would expect as many points.
_ELO = 400 / math.log(10)


def serve(bot: EngineBot, lines: Iterator[str]) -> None:
    session = _Session(bot)
    try:
        for line in lines:
            if line == "quit":
                return
            try:
                session.obey(line.split())
            except UtttError as error:
                bot.say(f"info string {error}")
        session.wait()
    finally:
        session.stop()


class _Session:
    """`_state` is None after a position that could not be read."""

    def __init__(self, bot: EngineBot) -> None:
        self._bot = bot
        self._state: State | None = State(bot.rules)
        self._search: threading.Thread | None = None
        self._may_answer = threading.Event()

    def obey(self, words: list[str]) -> None:
        say = self._bot.say
        match words:
            case ["ugi"]:
                say(f"id name uttt-notation {__version__}\nid author uttt-notation")
                say(f"option name Rules type string default {self._bot.rules}\nugiok")
            case ["isready"]:
                say("readyok")
            case ["setoption", "name", name, "value", *value] if name.lower() == "rules":
                self._bot.rules = parse_rules(" ".join(value))
                self._state = State(self._bot.rules)
            case ["uginewgame"]:
                self._state = State(self._bot.rules)
            case ["position", *rest]:
                self._state = None
                self._state = self._position(rest)
            case ["go", *limits]:
                self._go(limits)
            case ["stop"]:
                self.stop()
            case ["query", question]:
                say(f"response {self._response(question)}")
            case [command, *_]:
                say(f"info string {command[:40]} is not understood")

    def _position(self, words: list[str]) -> State:
        end = words.index("moves") if "moves" in words else len(words)
        rules = self._bot.rules
        state = State(rules) if words[:end] == ["startpos"] else read_position(" ".join(words[1:end]), rules)
        for move in words[end + 1 :]:
            try:
                state = state.play(square_of(move, "grid", Turn(state, [], state, [])))
            except Forfeit:
                raise UtttError(f"{move[:40]} is not a legal move in this game") from None
        return state

    def _response(self, question: str) -> str:
        if self._state is None:
            raise UtttError("there is no position")
        state = self._state
        responses = {"p1turn": state.turn == X, "gameover": bool(state.result), "result": _RESULTS[state.result]}
        if question not in responses:
            raise UtttError(f"the queries are {', '.join(responses)}")
        return str(responses[question]).lower()

    def _go(self, words: list[str]) -> None:
        self.wait()
        if self._state is None or self._state.result or self._state.rules.recursive:
            self._bot.say("bestmove 0000")
            return
        limits = {name: int(value) for name, value in pairwise(words) if value.removeprefix("-").isdecimal()}
        # The search has no depth, so each step of one doubles its evaluations.
        nodes = limits.get("nodes", 1 << min(max(limits["depth"], 0), 30) if "depth" in limits else UNLIMITED)
        clock = _clock(limits, f"p{1 + self._state.turn}")
        self._bot.stop[0] = 0
        if "infinite" in words:
            self._may_answer.clear()
        else:
            self._may_answer.set()
            clock = clock or (None if nodes < UNLIMITED else _clock({"movetime": DEFAULT_MOVE_TIME}, ""))
        self._search = threading.Thread(target=self._think, args=(self._state, clock, max(nodes, 1)))
        self._search.start()

    def _think(self, state: State, clock: Clock | None, nodes: int) -> None:
        started = time.perf_counter()
        found = self._bot.think(state, clock, nodes)
        value = max(-_SUREST, min(found.value if state.turn == X else -found.value, _SUREST))
        lead, spent = _ELO * math.log((1 + value) / (1 - value)), 1000 * (time.perf_counter() - started)
        line = [GRID.square_names[square] for square in found.line]
        self._bot.say(f"info score cp {round(lead)} nodes {found.work} time {spent:.0f} pv {' '.join(line)}")
        self._may_answer.wait()
        self._bot.say(f"bestmove {line[0]}")

    def wait(self) -> None:
        """For a search that ends by itself. An infinite one is stopped."""
        if self._search and self._may_answer.is_set():
            self._search.join()
        self.stop()

    def stop(self) -> None:
        self._bot.stop[0] = 1
        self._may_answer.set()
        if self._search:
            self._search.join()


def _clock(limits: dict[str, int], player: str) -> Clock | None:
    if "movetime" in limits:
        return Clock(*[limits["movetime"]] * 3)
    if f"{player}time" in limits:
        return Clock(limits[f"{player}time"], limits.get(f"{player}inc", 0))
    return None
