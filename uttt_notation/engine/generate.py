"""Seeded games between random players and searches. Game n depends only on the seed, n, the rules and its players."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, permutations
from typing import TYPE_CHECKING

from .. import compiled
from ..errors import UtttError
from ..game.rules import Rules
from ..game.state import State, X
from ..record import Line, Move, Record
from ..replay.judge import judge
from ..threads import in_order
from .solver import require_searchable

if TYPE_CHECKING:
    from ..batch import Batch

_MASK = (1 << 64) - 1
MOST_SIMULATIONS = 1_000_000


def strength(player: str | int) -> int:
    """The simulations a move of "random" (0), "search-200" or "200"."""
    match = re.fullmatch(r"random|(?:search-)?([0-9]{1,7})", str(player).strip().lower())
    if not match or int(match[1] or 0) > MOST_SIMULATIONS:
        raise UtttError(f"a player is random, or up to {MOST_SIMULATIONS:,} simulations a move, not {player!r}")
    return int(match[1] or 0)


@dataclass(frozen=True)
class Tournament:
    """Each ordered pair of `players` plays in turn; a single player plays itself."""

    games: int
    seed: int
    rules: Rules
    players: Sequence[int] = (0,)
    first: int = X

    def pairing(self, game: int) -> tuple[int, int]:
        """The strengths of the starter and the other player."""
        pairs = list(permutations(self.players, 2)) or [(self.players[0], self.players[0])]
        return pairs[game % len(pairs)]

    def tags(self, game: int) -> dict[str, str]:
        names = [f"search-{simulations}" if simulations else "random" for simulations in self.pairing(game)]
        return {
            "Event": f"uttt generate, seed {self.seed}",
            "Round": str(game + 1),
            "X": names[self.first],
            "O": names[1 - self.first],
        }

    def play(self, processes: bool = False) -> Iterator["Batch | list[Record]"]:
        """The games in order. `processes` lets games that Python plays use all cores too."""
        if any(self.players):
            require_searchable(State(self.rules))
        if compiled.available() and not self.rules.recursive:
            size = max(1, min(5000, 20_000 // (max(self.players) + 1), self.games // 16))
            yield from in_order(partial(self._compiled, block) for block in self._blocks(size))
        elif processes and self.games > 100:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            with ProcessPoolExecutor(compiled.cores(), get_context("spawn")) as pool:
                yield from in_order(pool.submit(self._plain, block).result for block in self._blocks(20))
        else:
            yield from map(self._plain, self._blocks(20))

    def _blocks(self, size: int) -> Iterator[range]:
        return (range(start, min(start + size, self.games)) for start in range(0, self.games, size))

    def _compiled(self, games: range) -> "Batch":
        import numpy as np
        import pyarrow as pa

        from .. import _kernel
        from ..batch import COMMENT
        from ..bulk.columns import Columns

        count = len(games)
        played = [_kernel.self_play(self.rules.bits, *self.pairing(game), self.seed & _MASK, game) for game in games]
        ends = np.array([0, *accumulate(map(len, played))], np.int32).tobytes()
        columns = _kernel.referee(
            b"".join(played), ends, bytes([self.rules.bits]) * count, bytes([self.first]) * count, bytes(count)
        )
        tags = pa.array([list(self.tags(game).items()) for game in games], pa.map_(pa.string(), pa.string()))
        return Columns(*columns).batch("", np.array(games) + 1, tags, pa.array([[]] * count, pa.list_(COMMENT)))

    def _plain(self, games: range) -> list[Record]:
        """Random games, the very same as the kernel plays."""
        records = []
        for game in games:
            numbers = _split_mix(next(_split_mix(self.seed * 0xD1342543DE82EF95 + game)))
            record = Record(Line(), tags=self.tags(game), start=State(self.rules, self.first), number=game + 1)
            state = record.start
            while legal := state.legal():
                record.main.moves.append(Move(legal[(next(numbers) >> 32) * len(legal) >> 32]))
                state = state.play(record.main.moves[-1].square)
            judge(record)
            records.append(record)
        return records


def _split_mix(state: int) -> Iterator[int]:
    while True:
        z = state = (state + 0x9E3779B97F4A7C15) & _MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & _MASK
        yield z ^ z >> 31
