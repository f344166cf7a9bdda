"""Training in rounds. In each, the engine plays itself while the network learns from the rounds before.

A folder holds all that is needed to go on: the recent lessons, and the parameters after the last whole round.
"""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..basics.threads import thread_count
from ..files.output_file import atomic_write
from ..kernel.library import Array
from ..kernel.network import Weights
from ..kernel.search import Searcher
from . import guide, network
from .examples import BATCH, batches
from .optimiser import Optimiser
from .tables import Parameters, untrained
from .weights import STARTS, quantised, restored

# The network that plays is an average of the latest steps, which is as good as letting the rate fall to 0.
_STEPS_AVERAGED = 400
_STEPS_A_DRAW = 50
_PLAYERS = 8
_BRANCHES = 1 << 20
_PROOF_STEPS_A_LESSON = 2
# The guide is small, and takes a rate so many times the network's.
_GUIDES_HASTE = 3


@dataclass(frozen=True)
class Plan:
    """A round plays `lessons` positions at so many `evaluations` each, and learns from `reuse` times as many.

    They are drawn from the later half of all rounds, up to `window` rounds.
    """

    lessons: int
    evaluations: int
    reuse: float
    window: int
    rate: float


class Progress(NamedTuple):
    number: int
    error: float


class Training:
    """`start` is for a folder with no training in it. Without it the network starts at random."""

    def __init__(self, folder: Path, plan: Plan, start: Weights | None) -> None:
        self._folder, self._plan = folder, plan
        self._state = folder / "parameters.npz"
        folder.mkdir(parents=True, exist_ok=True)
        if self._state.exists():
            with np.load(self._state) as saved:
                self._round, self._average = int(saved["round"]), {name: saved[name] for name in STARTS}
        else:
            self._round, self._average = 0, restored(start) if start else untrained(STARTS, np.random.default_rng(0))
        self._parameters = {name: array.copy() for name, array in self._average.items()}
        self._optimiser = Optimiser({name: self._parameters[name] for name in network.STARTS})
        self._guides_optimiser = Optimiser({name: self._parameters[name] for name in guide.STARTS})

    def rounds(self, last: int) -> Iterator[Progress]:
        """After each, the folder's network.npz has the weights so far."""
        with ThreadPoolExecutor(max(thread_count() - 1, 1)) as pool:
            while self._round < last:
                weights = quantised(self._average)
                playing = [pool.submit(self._play, weights, _PLAYERS * self._round + seed) for seed in range(_PLAYERS)]
                try:
                    self._teach_guide(weights)
                    error = self._learn() if self._round else float("nan")
                    lessons = np.concatenate([played.result() for played in playing])
                except BaseException:
                    pool.shutdown(cancel_futures=True)
                    raise
                self._round += 1
                self._save(lessons)
                yield Progress(self._round, error)

    def _play(self, weights: Weights, seed: int) -> Array:
        return Searcher(_BRANCHES, weights.packed()).lessons(
            self._plan.lessons // _PLAYERS, self._plan.evaluations, seed
        )

    def _teach_guide(self, weights: Weights) -> None:
        """From proofs that it has just guided, each used once."""
        count = max(self._plan.lessons * _PROOF_STEPS_A_LESSON // BATCH, 1)
        steps = Searcher(_BRANCHES, weights.packed()).proof_steps(count * BATCH, self._round)
        traits = network.merged(self._average)["traits"]
        for batch in np.random.default_rng(self._round).permutation(len(steps)).reshape(count, BATCH):
            gradient = guide.Pass(self._parameters, traits, steps[batch]).gradient()
            self._guides_optimiser.descend(gradient, _GUIDES_HASTE * self._plan.rate)

    def _lesson_files(self) -> list[Path]:
        return sorted(self._folder.glob("lessons-*.npy"))

    def _learn(self) -> float:
        lessons = np.concatenate([np.load(path) for path in self._lesson_files()])
        chance, errors = np.random.default_rng(self._round), []
        steps = max(round(self._plan.reuse * self._plan.lessons / BATCH), 1)
        share = 1 / min(_STEPS_AVERAGED, steps * self._round / 4 + 1)
        for done in range(0, steps, _STEPS_A_DRAW):
            for examples in batches(lessons, min(_STEPS_A_DRAW, steps - done), chance):
                error, gradient = network.error_and_gradient(self._parameters, examples)
                self._optimiser.descend(gradient, self._plan.rate)
                _approach(self._average, self._parameters, share)
                errors.append(error)
        return float(np.mean(errors))

    def _save(self, lessons: Array) -> None:
        with atomic_write(self._folder / f"lessons-{self._round:06}.npy") as file:
            np.save(file, lessons)
        with atomic_write(self._state) as file:
            np.savez(file, allow_pickle=False, round=self._round, **self._average)
        with atomic_write(self._folder / "network.npz") as file:
            np.savez_compressed(file, **quantised(self._average)._asdict())
        kept = min(self._plan.window, (self._round + 1) // 2)
        for path in self._lesson_files()[:-kept]:
            path.unlink()


def _approach(average: Parameters, latest: Mapping[str, Array], share: float) -> None:
    for name, array in average.items():
        array += share * (latest[name] - array)
