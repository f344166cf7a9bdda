"""The built-in players, by their names."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

from ..basics.errors import UtttError
from ..game.state import State
from ..kernel.library import Array
from ..kernel.network import Weights, packed_shipped_weights
from ..kernel.search import UNLIMITED, SearchResult
from .engine import Engine, search_with_playouts

MOST_SIMULATIONS, MOST_EVALUATIONS = 1_000_000, 8_000_000
_NAME = re.compile(r"random|(?:search-)?(?P<simulations>[0-9]+)|engine-(?P<evaluations>[0-9]+)|search|engine")

# From a position and the seconds for the move, to what the player found.
Chooser = Callable[[State, float], SearchResult]


@dataclass(frozen=True, eq=False)
class BuiltinPlayer:
    """The engine, or the search by playouts. `work` is for each move: 0 plays at random, and UNLIMITED by the clock."""

    is_engine: bool
    work: int
    weights: Array | None = None

    @classmethod
    def from_name(cls, text: str) -> "BuiltinPlayer | None":
        """An engine's name may be followed by a colon and the file of another network. Raises UtttError."""
        name, _, network = text.partition(":")
        is_engine = name.startswith("engine")
        if not (match := _NAME.fullmatch(name)) or (network and not is_engine):
            return None
        number = match["simulations"] or match["evaluations"]
        most, unit = (MOST_EVALUATIONS, "evaluations") if is_engine else (MOST_SIMULATIONS, "simulations")
        if number and (len(number) > 9 or int(number) > most):
            raise UtttError(f"a player has up to {most:,} {unit} a move, not {text!r}")
        work = int(number) if number else 0 if name == "random" else UNLIMITED
        return cls(is_engine and work > 0, work, _weights_in(network) if network else None)

    def __str__(self) -> str:
        return f"{'engine' if self.is_engine else 'search'}-{self.work}" if self.work else "random"

    def for_a_game(self, chance: random.Random, stop: bytes | bytearray) -> Chooser:
        def limit(seconds: float) -> float:
            return seconds if self.work == UNLIMITED else 0

        if self.is_engine:
            engine = Engine(self.work, self.work, chance.getrandbits(32), stop, self.weights)
            if self.work == UNLIMITED:
                engine.preallocate_memory()
            return lambda state, seconds: engine.choose(state, self.work, limit(seconds))
        if self.work:
            return lambda state, seconds: search_with_playouts(
                state, self.work, chance.getrandbits(64), limit(seconds), stop
            )
        return lambda state, seconds: SearchResult(0, 0, (chance.choice(state.legal_moves()),))


RANDOM = BuiltinPlayer(False, 0)


def _weights_in(file: str) -> Array:
    try:
        weights = Weights.load(Path(file)).packed()
    except (BadZipFile, EOFError, TypeError, ValueError):
        weights = None
    if weights is None or len(weights) != len(packed_shipped_weights()):
        raise UtttError(f"{file}: this is not a network.npz that this release has trained")
    return weights
