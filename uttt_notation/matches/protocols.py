"""The protocols by name. Each is a `Program` for a runner, with a `serve` for our own bot."""

from .codingame import CodinGame
from .program_adapter import ProgramAdapter
from .riddles import Riddles
from .ugi import Ugi

PROTOCOLS: dict[str, type[ProgramAdapter]] = {each.protocol: each for each in (CodinGame, Riddles, Ugi)}
