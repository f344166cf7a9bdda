"""Checks the errors that a default review marks against a far longer proof.

    python benchmarks/review.py [--games 120] [--nodes 20000000] [--seed 1]

A move is a true error if the longer proof shows that it changed the result. Only moves made with 38 or more playable
squares are counted, because a review usually proves the later ones for itself.
"""

import argparse
import time
from collections import Counter
from statistics import median

from markdown_table import print_heading, print_row

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.engine.engine import Engine
from uttt_notation.engine.game_values import ReviewBudget, prove_backwards
from uttt_notation.engine.review import GameReview
from uttt_notation.render.text_format import format_interval, format_percent
from uttt_notation.stats.intervals import rate

PLAYERS = [100, 1000, "engine-300"]
MIN_PLAYABLE_SQUARES = 38


def generate_games(count, seed):
    """Yield game trees, half under the standard rules and half under most-boards."""
    for rules in ("standard", "most-boards"):
        yield from map(game_to_tree, uttt.generate(count // 2, seed=seed, rules=rules, players=PLAYERS))


def find_true_errors(game, nodes):
    """Return, for each early ply (from 1) that the longer proof reaches, whether its move changed the result."""
    states = game.positions()
    proofs = prove_backwards(Engine(evaluations=0, nodes=nodes), game, nodes)
    return {
        ply + 1: proofs[ply].result != proofs[ply + 1].result
        for ply in proofs
        if ply + 1 in proofs and states[ply].playable_count() >= MIN_PLAYABLE_SQUARES
    }


def print_share(question, part, whole):
    share, low, high = map(float, rate(part, whole))
    print_row(question, f"{part} of {whole}: {format_percent(share)} ({format_interval(low, high)})")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=120)
    parser.add_argument("--nodes", type=int, default=20_000_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    counts = Counter()
    review_seconds = []
    for game in generate_games(arguments.games, arguments.seed):
        start_time = time.process_time()
        review = GameReview(game, ReviewBudget())
        review.annotated_tree()
        review_seconds.append(time.process_time() - start_time)
        counts.update(
            explained=sum(bool(move.explanation) for move in review.moves),
            with_a_kind=sum(bool(move.error_kind) for move in review.moves),
        )
        for ply, is_error in find_true_errors(game, arguments.nodes).items():
            move = review.moves[ply - 1]
            is_marked = bool(move.explanation)
            is_marked_serious = move.judgement in ("mistake", "blunder")
            counts.update(
                errors=is_error,
                marks=is_marked,
                marked_errors=is_error and is_marked,
                serious_marks=is_marked_serious,
                true_serious_marks=is_error and is_marked_serious,
                unproved_errors=is_error and not move.is_proved,
                marked_unproved_errors=is_error and is_marked and not move.is_proved,
            )

    print_heading("measure", "result")
    print_row("CPU seconds per review", f"median {median(review_seconds):.2f}, at most {max(review_seconds):.2f}")
    print_share("true errors that are marked", counts["marked_errors"], counts["errors"])
    print_share("the same, beyond the review's own proof", counts["marked_unproved_errors"], counts["unproved_errors"])
    print_share("`?` and `??` marks that are true errors", counts["true_serious_marks"], counts["serious_marks"])
    print_share("all marks that are true errors", counts["marked_errors"], counts["marks"])
    print_share("marked errors, at any stage, that have a kind", counts["with_a_kind"], counts["explained"])


if __name__ == "__main__":
    main()
