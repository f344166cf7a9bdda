"""Player describes one participant in a match: an outside program, a Python function, or a built-in player.

A program's command comes only from the caller and never from a file of games. It is started without a shell.
"""

import os
import random
import re
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass

from ..basics.errors import UtttError
from ..engine.builtin_players import RANDOM_PLAYER, BuiltinPlayer
from ..engine.engine import require_searchable
from ..game.rules import Rules
from ..game.state import State
from .bot_process import ProcessSupervisor
from .clocks import Clock, TimeControl
from .player_adapters import BuiltinAdapter, FunctionAdapter, PlayerAdapter, Turn
from .program_adapter import ProgramAdapter
from .protocols import PROTOCOLS

_DEFAULT_PROTOCOL = "codingame"


@dataclass(frozen=True)
class Player:
    """A program if it has a `protocol` and a `command`, a function if it has a `function`, and otherwise `builtin`."""

    name: str
    protocol: type[ProgramAdapter] | None = None
    command: tuple[str, ...] = ()
    function: Callable[[Turn], object] | None = None
    builtin: BuiltinPlayer = RANDOM_PLAYER

    @classmethod
    def from_text(cls, name: str, text: str) -> "Player":
        """Make a player from text such as "engine-200", "python3 bot.py" or "ugi:./bot".

        Raises UtttError if the text is neither a built-in player nor a command that can be started.
        """
        if builtin := BuiltinPlayer.from_name(text):
            return cls(name, builtin=builtin)
        protocol, _, command = text.partition(":")
        if protocol not in PROTOCOLS:
            protocol, command = _DEFAULT_PROTOCOL, text
        return cls(name, PROTOCOLS[protocol], _split_command(name, command))

    def check_can_play(self, rules: Rules, start: State | None = None) -> None:
        """Raise UtttError if this player cannot play under these rules, or from this start position."""
        if self.builtin.budget:
            require_searchable(rules)
        if self.protocol and (feature := self.protocol.unsupported_feature(rules, start)):
            raise UtttError(f"{self.name} uses the {self.protocol.protocol} protocol, which cannot express {feature}")

    def new_clock(self, time_control: TimeControl) -> Clock:
        """Return this player's clock at the start of a game."""
        return self.protocol.new_clock(time_control) if self.protocol else time_control.new_clock()

    def make_adapter(
        self, side: int, time_control: TimeControl, rng: random.Random, supervisor: ProcessSupervisor
    ) -> PlayerAdapter:
        """Return an adapter for one game. For a program, this starts its process, and raises UtttError if it cannot."""
        if self.protocol:
            return self.protocol(supervisor.start_bot(self.command), side, time_control, rng)
        if self.function:
            return FunctionAdapter(self.function)
        return BuiltinAdapter(self.builtin.make_chooser(rng, supervisor.stop))


def _split_command(player_name: str, command: str) -> tuple[str, ...]:
    """Split a command into words as a shell would. Raises UtttError unless its program exists."""
    if os.name == "nt":  # a backslash in a Windows path is not an escape
        command = command.replace("\\", "\\\\")
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise UtttError(f"the command of {player_name} cannot be split into words: {str(error).lower()}") from None
    if not words:
        raise UtttError(f"{player_name} needs a command, or one of random, engine, engine-N, search and search-N")
    program = words[0]
    if not shutil.which(program):
        raise UtttError(f"{player_name}: {program} cannot be started: {_explain_missing_program(program)}")
    return tuple(words)


def _explain_missing_program(program: str) -> str:
    if os.path.isfile(program):  # noqa: PTH113 - unlike Path.is_file, this accepts any text
        return "name a script's interpreter, as in 'python3 bot.py', or put ./ before an executable in this folder"
    if re.match(r"\w\w+:", program):  # a single letter before the colon would be a Windows drive
        return f"that is not a known protocol; the protocols are {', '.join(PROTOCOLS)}"
    return "there is no such program"
