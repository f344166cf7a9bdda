"""Speaks the bot's side of the Universal Game Interface (UGI), so that our engine can play for another runner.

The engine searches in a second thread. The first can then always respond to commands such as "isready" and "stop".
"""

import math
import threading
import time
from collections.abc import Iterator
from itertools import pairwise

from .. import __version__
from ..basics.errors import UtttError
from ..engine.engine import value_for_side
from ..game.rules import parse_rules
from ..game.state import State, X
from ..kernel.search import UNLIMITED
from ..notations.moves import GRID
from ..notations.positions import read_position
from .clocks import DEFAULT_MOVE_TIME, Clock
from .engine_bot import EngineBot
from .player_adapters import Forfeit, parse_legal_move

# The protocol's word for each of our results.
_RESULT_NAMES = ("none", "p1win", "p2win", "draw")
_MAX_DEPTH = 30
# A runner waits for a response to every query, so it gets one even if there is no position. Any other is "none".
_RESPONSES_WITHOUT_POSITION = {"p1turn": "false", "gameover": "false"}

# The protocol wants a score in centipawns. We give the lead in Elo rating that would expect the same share of points.
_ELO_PER_LOG_ODDS = 400 / math.log(10)
# A value is limited to this, so that a proved win has a finite score.
_MAX_VALUE = 0.999


def serve(bot: EngineBot, lines: Iterator[str]) -> None:
    """Carry out the runner's commands until it sends "quit" or its lines end. An error is sent as an "info string"."""
    session = _UgiSession(bot)
    try:
        for line in lines:
            if line == "quit":
                return
            try:
                session.run_command(line.split())
            except UtttError as error:
                bot.send(f"info string {error}")
        session.finish_search()
    finally:
        session.stop_search()


def query_responses(state: State) -> dict[str, str]:
    """Return the right response to each of the protocol's queries in this position."""
    responses = {"p1turn": state.turn == X, "gameover": bool(state.result), "result": _RESULT_NAMES[state.result]}
    return {query: str(response).lower() for query, response in responses.items()}


class _UgiSession:
    """The state of the conversation with one runner."""

    def __init__(self, bot: EngineBot) -> None:
        self._bot = bot
        self._state: State | None = State(bot.rules)  # None after a position that could not be read
        self._search_thread: threading.Thread | None = None
        # After "go infinite" this is clear, because the best move must then not be sent until "stop".
        self._may_answer = threading.Event()

    def run_command(self, words: list[str]) -> None:
        send = self._bot.send
        match words:
            case ["ugi"]:
                send(f"id name uttt-notation {__version__}\nid author uttt-notation")
                send(f"option name Rules type string default {self._bot.rules}\nugiok")
            case ["isready"]:
                send("readyok")
            case ["setoption", "name", name, "value", *value] if name.lower() == "rules":
                self._bot.rules = parse_rules(" ".join(value))
                self._state = State(self._bot.rules)
            case ["uginewgame"]:
                self._state = State(self._bot.rules)
            case ["position", *arguments]:
                self._state = None  # and it stays so if the next line raises
                self._state = self._parse_position(arguments)
            case ["go", *arguments]:
                self._start_search(arguments)
            case ["stop"]:
                self.stop_search()
            case ["query", *query]:
                self._answer_query(" ".join(query))
            case [command, *_]:
                send(f"info string {command[:40]} is not understood")

    def _parse_position(self, words: list[str]) -> State:
        """Read "startpos" or "fen POSITION", which may be followed by "moves" and some moves."""
        moves_index = words.index("moves") if "moves" in words else len(words)
        if words[:moves_index] == ["startpos"]:
            state = State(self._bot.rules)
        else:
            state = read_position(" ".join(words[1:moves_index]), self._bot.rules)
        for move in words[moves_index + 1 :]:
            try:
                state = state.play(parse_legal_move(move, "grid", state))
            except Forfeit:
                raise UtttError(f"{move[:40]} is not a legal move in this game") from None
        return state

    def _answer_query(self, query: str) -> None:
        responses = query_responses(self._state) if self._state else _RESPONSES_WITHOUT_POSITION
        if self._state is None:
            self._bot.send("info string there is no position")
        elif query not in responses:
            self._bot.send(f"info string the queries are {', '.join(responses)}")
        self._bot.send(f"response {responses.get(query, 'none')}")

    def _start_search(self, words: list[str]) -> None:
        """Carry out "go". The `words` after it are limits, such as "movetime 100", or "infinite"."""
        self.finish_search()
        state = self._state
        if state is None or state.result or state.rules.recursive:
            self._bot.send("bestmove 0000")  # the protocol's way to say that there is no move
            return

        limits = {name: int(value) for name, value in pairwise(words) if value.removeprefix("-").isdecimal()}
        evaluations = _evaluations_from_limits(limits)
        clock = _clock_from_limits(limits, state.turn)
        self._bot.stop[0] = 0
        if "infinite" in words:
            self._may_answer.clear()
        else:
            self._may_answer.set()
            if clock is None and evaluations >= UNLIMITED:
                clock = Clock.fixed(DEFAULT_MOVE_TIME)
        self._search_thread = threading.Thread(target=self._search, args=(state, clock, evaluations))
        self._search_thread.start()

    def _search(self, state: State, clock: Clock | None, evaluations: int) -> None:
        start_time = time.perf_counter()
        search = self._bot.think(state, clock, evaluations)
        milliseconds = 1000 * (time.perf_counter() - start_time)
        score = _centipawns(value_for_side(state.turn, search.value))
        line = [GRID.square_names[square] for square in search.line]
        self._bot.send(f"info score cp {score} nodes {search.nodes} time {milliseconds:.0f} pv {' '.join(line)}")
        self._may_answer.wait()
        self._bot.send(f"bestmove {line[0]}")

    def finish_search(self) -> None:
        """Wait for the current search to end by itself. An infinite search is stopped instead."""
        if self._search_thread and self._may_answer.is_set():
            self._search_thread.join()
        self.stop_search()

    def stop_search(self) -> None:
        """End the current search now, and wait until it has sent its move."""
        self._bot.stop[0] = 1
        self._may_answer.set()
        if self._search_thread:
            self._search_thread.join()


def _evaluations_from_limits(limits: dict[str, int]) -> int:
    if "nodes" in limits:
        return max(limits["nodes"], 1)
    if "depth" in limits:  # our search has no depth, so each step of depth doubles its evaluations
        return 1 << min(max(limits["depth"], 0), _MAX_DEPTH)
    return UNLIMITED


def _clock_from_limits(limits: dict[str, int], side: int) -> Clock | None:
    player = f"p{1 + side}"
    if "movetime" in limits:
        return Clock.fixed(limits["movetime"])
    if f"{player}time" in limits:
        return Clock(limits[f"{player}time"], limits.get(f"{player}inc", 0))
    return None


def _centipawns(value: float) -> int:
    """Convert a value from -1 to 1 into the protocol's score."""
    value = max(-_MAX_VALUE, min(value, _MAX_VALUE))
    return round(_ELO_PER_LOG_ODDS * math.log((1 + value) / (1 - value)))
