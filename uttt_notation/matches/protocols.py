"""Lists the protocols that bots can speak, by name.

Each is a subclass of ProgramAdapter. An instance talks to an outside program in a match, and the static method `serve`
has our own engine speak the same protocol as a bot.
"""

from .codingame import CodinGameAdapter
from .program_adapter import ProgramAdapter
from .riddles import RiddlesAdapter
from .ugi import UgiAdapter

PROTOCOLS: dict[str, type[ProgramAdapter]] = {
    adapter.protocol: adapter for adapter in (CodinGameAdapter, RiddlesAdapter, UgiAdapter)
}
