"""Defines the players that come with the package, for generated games and for matches.

| name                | how it plays                                                   |
|---------------------|----------------------------------------------------------------|
| random              | any legal move                                                 |
| search-N, or just N | Monte Carlo tree search with N simulations per move            |
| engine-N            | the solver and the value network, with N evaluations per move  |
| search, engine      | the same two, for as long as the clock allows                  |
"""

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

MAX_SIMULATIONS = 1_000_000
MAX_EVALUATIONS = 8_000_000
_MAX_DIGITS = 9  # a longer number is refused before it is converted

_NAME = re.compile(r"random|(?:search-)?(?P<simulations>[0-9]+)|engine-(?P<evaluations>[0-9]+)|search|engine")

# Takes a position and the seconds available for the move. The move is the first of the line that it returns.
MoveChooser = Callable[[State, float], SearchResult]


@dataclass(frozen=True, eq=False)
class BuiltinPlayer:
    """One of the built-in players."""

    is_engine: bool  # otherwise it searches with playouts, or plays at random
    budget: int  # the evaluations or simulations per move; 0 plays at random, and UNLIMITED plays by the clock
    weights: Array | None = None  # those of a network that the user has trained, packed for the kernel

    @classmethod
    def from_name(cls, text: str) -> "BuiltinPlayer | None":
        """Return the player that `text` names, or None if it names no built-in player.

        An engine's name may be followed by a colon and a network's file, as in "engine-200:trained/network.npz". Raises
        UtttError if the number is too large, or if that file is not a network.
        """
        name, _, network_file = text.partition(":")
        is_engine = name.startswith("engine")
        match = _NAME.fullmatch(name)
        if not match or (network_file and not is_engine):
            return None

        if digits := match["simulations"] or match["evaluations"]:
            limit, unit = (MAX_EVALUATIONS, "evaluations") if is_engine else (MAX_SIMULATIONS, "simulations")
            if len(digits) > _MAX_DIGITS or int(digits) > limit:
                raise UtttError(f"a player can have up to {limit:,} {unit} per move, and {text!r} asks for more")
            budget = int(digits)
        else:
            budget = 0 if name == "random" else UNLIMITED
        weights = _load_packed_weights(network_file) if network_file else None
        return cls(is_engine and budget > 0, budget, weights)

    def __str__(self) -> str:
        if not self.budget:
            return "random"
        return f"engine-{self.budget}" if self.is_engine else f"search-{self.budget}"

    def make_chooser(self, rng: random.Random, stop: bytes | bytearray) -> MoveChooser:
        """Return a function that chooses this player's moves for one game."""
        plays_by_clock = self.budget == UNLIMITED

        def choose_at_random(state: State, seconds: float) -> SearchResult:
            return SearchResult(result=0, value=0, line=(rng.choice(state.legal_moves()),))

        def choose_by_playouts(state: State, seconds: float) -> SearchResult:
            return search_with_playouts(state, self.budget, rng.getrandbits(64), seconds if plays_by_clock else 0, stop)

        if not self.is_engine:
            return choose_by_playouts if self.budget else choose_at_random

        engine = Engine(self.budget, self.budget, rng.getrandbits(32), stop, self.weights)
        if plays_by_clock:
            engine.preallocate_memory()

        def choose_by_engine(state: State, seconds: float) -> SearchResult:
            return engine.choose_move(state, self.budget, seconds if plays_by_clock else 0)

        return choose_by_engine


RANDOM_PLAYER = BuiltinPlayer(is_engine=False, budget=0)


def _load_packed_weights(file: str) -> Array:
    try:
        weights = Weights.load(Path(file)).pack()
    except (BadZipFile, EOFError, TypeError, ValueError):
        weights = None
    if weights is None or len(weights) != len(packed_shipped_weights()):
        raise UtttError(f"{file}: this is not a network.npz that was trained by this release")
    return weights
