"""Who plays in a match. A command comes only from the caller, and is started without a shell."""

import os
import random
import re
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass

from ..basics.errors import UtttError
from ..engine.builtin_players import RANDOM, BuiltinPlayer
from ..engine.engine import require_searchable
from ..game.rules import Rules
from ..game.state import State
from .bot_process import ProcessSupervisor
from .clocks import Clock, TimeControl
from .player_adapters import BuiltinAdapter, FunctionAdapter, PlayerAdapter, Turn
from .program_adapter import ProgramAdapter
from .protocols import PROTOCOLS


@dataclass(frozen=True)
class Player:
    """A program, a function, or else one of our own."""

    name: str
    protocol: type[ProgramAdapter] | None = None
    command: tuple[str, ...] = ()
    function: Callable[[Turn], object] | None = None
    own: BuiltinPlayer = RANDOM

    @classmethod
    def from_text(cls, name: str, text: str) -> "Player":
        """From a command with or without its protocol, or a built-in player's name. Raises UtttError."""
        if own := BuiltinPlayer.from_name(text):
            return cls(name, own=own)
        protocol, _, command = text.partition(":")
        if protocol not in PROTOCOLS:
            protocol, command = "codingame", text
        return cls(name, PROTOCOLS[protocol], _words(name, command))

    def check(self, rules: Rules, start: State | None = None) -> None:
        """Raises UtttError if it cannot play under these rules, or from this start position."""
        if self.own.work:
            require_searchable(rules)
        if self.protocol and (lack := self.protocol.unsupported_feature(rules, start)):
            raise UtttError(f"{self.name} speaks {self.protocol.protocol}, which cannot tell it of {lack}")

    def clock(self, timing: TimeControl) -> Clock:
        return self.protocol.clock(timing) if self.protocol else timing.clock()

    def seated(self, side: int, timing: TimeControl, chance: random.Random, warden: ProcessSupervisor) -> PlayerAdapter:
        if self.protocol:
            return self.protocol(warden.start(self.command), side, timing, chance)
        return (
            FunctionAdapter(self.function)
            if self.function
            else BuiltinAdapter(self.own.for_a_game(chance, warden.stop))
        )


def _words(name: str, command: str) -> tuple[str, ...]:
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise UtttError(f"the command of {name} cannot be split into words: {str(error).lower()}") from None
    if not words:
        raise UtttError(f"{name} needs a command, or one of random, engine, engine-N, search and search-N")
    if not shutil.which(words[0]):
        raise UtttError(f"{name}: {words[0]} cannot be started: {_why_not(words[0])}")
    return tuple(words)


def _why_not(program: str) -> str:
    if os.path.isfile(program):  # noqa: PTH113 - unlike Path's, it takes any text
        return "give a script's interpreter, as in 'python3 bot.py', or ./ before an executable in this folder"
    if re.match(r"\w\w+:", program):
        return f"the protocols are {', '.join(PROTOCOLS)}"
    return "there is no such program"
