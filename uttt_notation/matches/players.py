"""Player describes one participant in a match: an outside program, a Python function, or a built-in player.

A program's command comes only from the caller and never from a file of games. It is started without a shell.
"""

import os
import random
import re
import shlex
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..basics.errors import UtttError
from ..basics.text import clean_text
from ..engine.builtin_players import RANDOM_PLAYER, BuiltinPlayer
from ..engine.engine import require_searchable
from ..game.rules import Rules
from ..game.state import SIDES, State
from ..kernel.search import UNLIMITED
from .bot_files import BotFiles
from .bot_process import ProcessSupervisor
from .clocks import MOVE_TIME_VARIABLE, Clock, TimeControl
from .player_adapters import BuiltinAdapter, FunctionAdapter, PlayerAdapter
from .program_adapter import BotSetup, ProgramAdapter
from .protocols import PROTOCOLS

_DEFAULT_PROTOCOL = "codingame"
# The tags that `description_tags` may give, each of which follows an X or an O.
DESCRIPTION_TAGS = "Command", "Builtin", "Protocol", "Options"


@dataclass(frozen=True)
class Player:
    """A program if it has a `protocol` and a `command`, a function if it has a `function`, and otherwise `builtin`."""

    name: str
    protocol: type[ProgramAdapter] | None = None
    command: tuple[str, ...] = ()
    function: Callable[..., object] | None = None  # is given a Turn, and any parameters that are being tuned
    builtin: BuiltinPlayer = RANDOM_PLAYER
    text: str = ""  # the command or the built-in player, as the user gave it
    options: Mapping[str, str] = field(default_factory=dict)  # for a UGI bot
    tuned_options: Mapping[str, str] = field(default_factory=dict)  # those that vary from game to game
    files: BotFiles | None = None  # those that `text` names, if they are being watched

    @classmethod
    def from_text(cls, name: str, text: str) -> "Player":
        """Make a player from text such as "engine-200", "python3 bot.py" or "ugi:./bot".

        Raises UtttError if the text is neither a built-in player nor a command that can be started.
        """
        if builtin := BuiltinPlayer.from_name(text):
            return cls(name, builtin=builtin, text=text)
        protocol, command = split_protocol(text)
        return cls(name, PROTOCOLS[protocol], _split_command(name, command), text=command)

    @property
    def plays_by_clock(self) -> bool:
        return self.protocol is not None or self.builtin.budget == UNLIMITED

    def find_files(self) -> BotFiles:
        """Find and hash the files that this player's command names, or the network of a built-in player."""
        _, _, network_file = self.text.partition(":")
        return BotFiles(self.command[0], self.command[1:]) if self.command else BotFiles(None, [network_file])

    def description_tags(self, side: int) -> dict[str, str]:
        """Return the tags that say what plays under this name, such as XCommand. A function has none."""
        tags = {
            "Command" if self.protocol else "Builtin": self.text,
            "Protocol": self.protocol.protocol if self.protocol else "",
            "Options": ", ".join(f"{name}={value}" for name, value in sorted(self.options.items())),
        }
        return {SIDES[side] + name: clean_text(value) for name, value in tags.items() if value}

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
        self,
        side: int,
        rules: Rules,
        time_control: TimeControl,
        rng: random.Random,
        supervisor: ProcessSupervisor,
        is_strict: bool = False,
    ) -> PlayerAdapter:
        """Return an adapter for one game. For a program, this starts its process, and raises UtttError if it cannot."""
        if self.protocol:
            move_time = "" if time_control.bank else str(time_control.increment)
            variables = {"UTTT_RULES": str(rules), MOVE_TIME_VARIABLE: move_time}
            process = supervisor.start_bot(self.command, variables)
            options = {**self.options, **self.tuned_options}
            return self.protocol(process, BotSetup(self.name, side, time_control, options, is_strict), rng)
        if self.function:
            return FunctionAdapter(self.function)
        return BuiltinAdapter(self.builtin.make_chooser(rng, supervisor.stop))


def split_protocol(text: str) -> tuple[str, str]:
    """Return the protocol and the command in text such as "ugi:./bot" or "python3 bot.py"."""
    protocol, _, command = text.partition(":")
    return (protocol, command) if protocol in PROTOCOLS else (_DEFAULT_PROTOCOL, text)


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
    if re.match(r"\w+=", program):
        return "a command has no shell to set variables; start it with env, as in 'env DEPTH=3 ./bot'"
    if re.match(r"\w\w+:", program):  # a single letter before the colon would be a Windows drive
        return f"that is not a known protocol; the protocols are {', '.join(PROTOCOLS)}"
    return "there is no such program"
