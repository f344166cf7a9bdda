"""python -m uttt_notation.learning FOLDER"""

import time
from pathlib import Path
from typing import Annotated

import typer

from ..kernel.library import retain_freed_memory
from ..kernel.network import SHIPPED, Weights
from .rounds import Plan, Training


def train(
    folder: Annotated[Path, typer.Argument(help="Where the games and the network are kept.", file_okay=False)],
    rounds: Annotated[int, typer.Option(min=1, help="Stop once the folder has had so many.")] = 1000,
    from_scratch: Annotated[bool, typer.Option(help="In a new folder, start at random and not as shipped.")] = False,
    lessons: Annotated[int, typer.Option(min=5000, help="Positions played in a round.")] = 200_000,
    evaluations: Annotated[int, typer.Option(min=1, help="The search's budget for each.")] = 300,
    reuse: Annotated[float, typer.Option(min=0, help="Examples learnt from, for each position played.")] = 5,
    window: Annotated[int, typer.Option(min=1, help="The most rounds that examples are drawn from.")] = 60,
    rate: Annotated[float, typer.Option(min=0, help="The learning rate.")] = 0.002,
) -> None:
    """Train the engine's network by self-play. Stop it at any time; the same command goes on."""
    retain_freed_memory()
    started = time.monotonic()
    plan = Plan(lessons, evaluations, reuse, window, rate)
    for number, error in Training(folder, plan, None if from_scratch else Weights.load(SHIPPED)).rounds(rounds):
        print(f"round {number}, after {time.monotonic() - started:.0f} s: squared error {error:.4f}", flush=True)
    print(f"The weights are in {folder / 'network.npz'}")


if __name__ == "__main__":
    typer.run(train)
