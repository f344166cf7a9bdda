"""Games and helpers that many tests use."""

import random
import signal
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.game.rules import VARIANTS, conflicting_variants, parse_rules, rules_from_bits
from uttt_notation.game.state import State
from uttt_notation.notations.moves import default_square_names
from uttt_notation.stats.ratings import expected_score

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "sample_games"
LEAGUE = SAMPLES / "league.upgn"
UTTT = str(Path(sys.executable).with_name("uttt"))

ALL_RULES = [str(rules_from_bits(bits)) for bits in range(1 << len(VARIANTS)) if not conflicting_variants(bits)]
FLAT_RULES = [rules for rules in ALL_RULES if "recursive" not in rules]
SOME_RULES = [
    "standard", "most-boards", "half-points", "open-boards", "lose-turn", "first-board", "centre-start", "corner-start",
    "lose-turn most-boards open-boards", "shared-draws", "free-anywhere",
    "free-anywhere lose-turn most-boards shared-draws", "recursive", "lose-turn open-boards recursive",
]  # fmt: skip


def random_squares(rules="standard", seed=0, plies=None, first=0):
    chance, state, squares = random.Random(seed), State(parse_rules(rules), first), []
    while state.legal_moves() and len(squares) != plies:
        squares.append(chance.choice(state.legal_moves()))
        state = state.play(squares[-1])
    return squares, state


def random_moves(rules="standard", seed=0, plies=None):
    names = default_square_names(parse_rules(rules).levels)
    return [names[square] for square in random_squares(rules, seed, plies)[0]]


def random_game(rules="standard", seed=0, plies=None, **more):
    return uttt.Game(random_moves(rules, seed, plies), rules=rules, **more)


@cache
def minimax(state):
    """The result with best play, by the plain referee and nothing else."""
    if state.result:
        return state.result
    seen = set()
    for square in state.legal_moves():
        seen.add(minimax(state.play(square)))
        if state.turn + 1 in seen:
            return state.turn + 1
    return 3 if 3 in seen else 2 - state.turn


def endgames(rules, count, playable):
    for seed in range(count):
        states = game_to_tree(random_game(rules.replace("first-board", ""), seed)).positions()
        yield from [state for state in states if state.playable_count() <= playable and not state.result][:1]


def outcomes(chance, expected, draws=0.6):
    """WIN, DRAWN or LOSS, with these expected scores."""
    drawn, luck = 2 * draws * expected * (1 - expected), chance.random(len(expected))
    return np.where(luck < expected - drawn / 2, 1, np.where(luck < expected + drawn / 2, 2, 3))


def results_frame(x, o, result, moves="", **tags):
    """Games that stop after their `moves`, as a frame that any statistic takes."""
    return pd.DataFrame({"X": x, "O": o, "result": result, "moves": moves, **tags})


FIRST_MOVES = np.array(["e5", "d6", "e6", "b8", "a9", "b9", "c9", "c8", "c7", "e8", "e9", "d9", "d8", "e7", "d7"])


def simulated_league(seed, games=3000, players=8, planted=0, spread=120, moves=15):
    """The stronger the starter, the likelier e5, which is worth nothing. d6 is worth `planted` Elo, and starting 30."""
    chance = np.random.default_rng(seed)
    strengths = np.linspace(-1.7, 1.7, players)
    x = chance.integers(players, size=games)
    o = (x + chance.integers(1, players, size=games)) % players
    likes_e5 = chance.random(games) < 0.4 / (1 + np.exp(-3 * strengths[x]))
    first = np.where(likes_e5, 0, chance.integers(1, moves, size=games))
    elo = spread * (strengths[x] - strengths[o]) + 30 + planted * (first == 1)
    results = np.array(["", "1-0", "1/2-1/2", "0-1"])[outcomes(chance, expected_score(elo))]
    return results_frame([f"p{n}" for n in x], [f"p{n}" for n in o], results, FIRST_MOVES[first])


def saved(folder, content, name="games.upgn"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def verdicts(folder, content, name="games.upgn", **options):
    """The error code of each game, or None."""
    frame = uttt.validate(saved(folder, content, name), **options)
    return [None if valid else code for valid, code in zip(frame.valid, frame.code, strict=True)]


def heed_signals():
    """A `preexec_fn` for a command that a test will stop. Background jobs and nohup would have it ignore these."""
    for each in (signal.SIGINT, signal.SIGHUP):
        signal.signal(each, signal.SIG_DFL)
