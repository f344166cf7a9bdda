"""Lists the protocols that bots can speak, by name.

Each is a subclass of ProgramAdapter. An instance talks to an outside program in a match, and the static method `serve`
has our own engine speak the same protocol as a bot.
"""

import re

from .codingame import CodinGameAdapter
from .program_adapter import ProgramAdapter
from .riddles import RiddlesAdapter, TheAiGamesAdapter
from .ugi import UgiAdapter

PROTOCOLS: dict[str, type[ProgramAdapter]] = {
    adapter.protocol: adapter for adapter in (CodinGameAdapter, RiddlesAdapter, TheAiGamesAdapter, UgiAdapter)
}


def detect_protocol(first_line: str) -> type[ProgramAdapter]:
    """Return the protocol of a runner that starts with this line. Our Riddles.io bot answers TheAIGames too."""
    if re.fullmatch("-?[0-9]+ -?[0-9]+", first_line):
        return CodinGameAdapter
    if first_line.startswith(("settings ", "update ", "action ")):
        return RiddlesAdapter
    return UgiAdapter
