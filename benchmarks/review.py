"""A default review against a far longer proof, on the moves made with 38 or more squares playable.

    python benchmarks/review.py [--games 120] [--nodes 20000000] [--seed 1]

A move is an error if the longer proof shows that it changed the result. A mark is deserved if its move is an error.
"""

import argparse
import time
from collections import Counter
from statistics import median

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.engine.engine import Engine
from uttt_notation.engine.game_values import ReviewBudget, proofs_from_the_end
from uttt_notation.engine.review import GameReview
from uttt_notation.render.text_format import format_interval, format_percent
from uttt_notation.stats.intervals import rate

PLAYERS = [100, 1000, "engine-300"]
FEWEST_PLAYABLE = 38


def records(games, seed):
    """Half of them under each of the usual rules."""
    for rules in ("standard", "most-boards"):
        yield from map(game_to_tree, uttt.generate(games // 2, seed=seed, rules=rules, players=PLAYERS))


def errors_by_ply(record, nodes):
    """For each ply that the longer proof reaches, whether it changed the result."""
    states = record.positions()
    proofs = proofs_from_the_end(Engine(0, nodes), states, nodes)
    early = [ply for ply in proofs if states[ply].playable_count() >= FEWEST_PLAYABLE and ply + 1 in proofs]
    return {ply + 1: proofs[ply].result != proofs[ply + 1].result for ply in early}


def share(name, part, whole):
    value, low, high = map(float, rate(part, whole))
    print(f"| {name} | {part} of {whole}: {format_percent(value)} ({format_interval(low, high)}) |")


def main(games, nodes, seed):
    counts, seconds = Counter(), []
    for record in records(games, seed):
        started = time.process_time()
        review = GameReview(record, ReviewBudget())
        review.annotated_tree()
        seconds.append(time.process_time() - started)
        for ply, is_error in errors_by_ply(record, nodes).items():
            move = review.moves[ply - 1]
            is_marked, is_grave = bool(move.why), move.judgement in ("mistake", "blunder")
            counts.update(errors=is_error, marks=is_marked, found=is_marked and is_error)
            counts.update(grave=is_grave, grave_found=is_grave and is_error)
            counts.update(unproved=is_error and not move.is_proved)
            counts.update(unproved_found=is_error and is_marked and not move.is_proved)
    print(f"| CPU seconds a review | median {median(seconds):.2f}, at most {max(seconds):.2f} |")
    share("errors that are marked", counts["found"], counts["errors"])
    share("the same, of those beyond the review's own proof", counts["unproved_found"], counts["unproved"])
    share("`?` and `??` that are deserved", counts["grave_found"], counts["grave"])
    share("all marks that are deserved", counts["found"], counts["marks"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=120)
    parser.add_argument("--nodes", type=int, default=20_000_000)
    parser.add_argument("--seed", type=int, default=1)
    main(**vars(parser.parse_args()))
