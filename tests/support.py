"""Paths, random games and small functions that tests in every folder use."""

import random
import signal
import sys
from functools import cache
from itertools import takewhile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import uttt_notation as uttt
from uttt_notation.formats import FORMATS
from uttt_notation.game.rules import VARIANTS, conflicting_variants, parse_rules, rules_from_bits
from uttt_notation.game.state import State
from uttt_notation.notations.moves import default_square_names
from uttt_notation.stats.ratings import expected_score

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "sample_games"
LEAGUE = SAMPLES / "league.upgn"
# The installed command, for tests that need a real process.
UTTT = str(Path(sys.executable).with_name("uttt"))
READ_WRITE_FORMATS = [name for name, format in FORMATS.items() if format.read and format.write]

# Every allowed combination of variants, those that are not recursive, and a selection that has each variant.
ALL_RULES = [str(rules_from_bits(bits)) for bits in range(1 << len(VARIANTS)) if not conflicting_variants(bits)]
FLAT_RULES = [rules for rules in ALL_RULES if "recursive" not in rules]

SOME_RULES = [
    "standard", "most-boards", "half-points", "open-boards", "lose-turn", "first-board", "centre-start", "corner-start",
    "lose-turn most-boards open-boards", "shared-draws", "free-anywhere",
    "free-anywhere lose-turn most-boards shared-draws", "recursive", "lose-turn open-boards recursive",
]  # fmt: skip


def slow_except(cases, quick):
    """Return the cases of a test with one parameter, marked `slow` unless they are in `quick`.

    The default run then tries the test on a few cases, and `pytest -m slow` tries the rest.
    """
    return [case if case in quick else pytest.param(case, marks=pytest.mark.slow) for case in cases]


@cache
def random_playout(rules, seed, plies=None, first=0):
    """Play random legal moves, to the end or for `plies` moves. Return the squares, and every state from the start."""
    rng = random.Random(seed)
    squares, states = [], [State(parse_rules(rules), first)]
    while len(squares) != plies and (legal := states[-1].legal_moves()):
        squares.append(rng.choice(legal))
        states.append(states[-1].play(squares[-1]))
    return tuple(squares), tuple(states)


def random_squares(rules="standard", seed=0, plies=None, first=0):
    """Return the squares of a random game as a list, and its final state."""
    squares, states = random_playout(rules, seed, plies, first)
    return list(squares), states[-1]


def random_moves(rules="standard", seed=0, plies=None):
    """Return the moves of a random game as text, in the default notation."""
    names = default_square_names(parse_rules(rules).levels)
    return [names[square] for square in random_squares(rules, seed, plies)[0]]


def random_game(rules="standard", seed=0, plies=None, **options):
    """Return a random `Game`. Other keyword arguments go to `Game`."""
    return uttt.Game(random_moves(rules, seed, plies), rules=rules, **options)


@cache
def minimax(state):
    """Return the result with best play (1 if X wins, 2 if O wins, 3 for a draw), using only the Python rules."""
    if state.result:
        return state.result
    results = set()
    for square in state.legal_moves():
        results.add(minimax(state.play(square)))
        if state.turn + 1 in results:
            return state.turn + 1
    return 3 if 3 in results else 2 - state.turn


def endgames(rules, count, playable):
    """Yield, from each of `count` random games, the first unfinished state with at most `playable` open squares."""
    for seed in range(count):
        _, states = random_playout(rules, seed)
        # The number of open squares never rises, so the few states that qualify are all at the end.
        late_states = list(takewhile(lambda state: state.playable_count() <= playable, reversed(states[:-1])))
        if late_states:
            yield late_states[-1]


def random_outcomes(rng, expected, draws=0.6):
    """Return a random outcome for each expected score: 1 for a win, 2 for a draw and 3 for a loss."""
    draw_chance = 2 * draws * expected * (1 - expected)
    luck = rng.random(len(expected))
    return np.where(luck < expected - draw_chance / 2, 1, np.where(luck < expected + draw_chance / 2, 2, 3))


def results_frame(x, o, result, moves="", **tags):
    """Return a DataFrame of games that stop after their `moves`. Every statistic accepts it."""
    return pd.DataFrame({"X": x, "O": o, "result": result, "moves": moves, **tags})


# One move from each of the 15 classes of first moves that are not mirror images of each other.
FIRST_MOVES = np.array(["e5", "d6", "e6", "b8", "a9", "b9", "c9", "c8", "c7", "e8", "e9", "d9", "d8", "e7", "d7"])


def simulated_league(seed, games=3000, players=8, planted=0, spread=120, moves=15):
    """Return a DataFrame of one-move games between players of known strength.

    Stronger players open with e5 more often, although it gives no advantage. Opening with d6 is worth
    `planted` Elo, and starting is worth 30 Elo.
    """
    rng = np.random.default_rng(seed)
    strengths = np.linspace(-1.7, 1.7, players)
    x = rng.integers(players, size=games)
    o = (x + rng.integers(1, players, size=games)) % players
    likes_e5 = rng.random(games) < 0.4 / (1 + np.exp(-3 * strengths[x]))
    first = np.where(likes_e5, 0, rng.integers(1, moves, size=games))
    elo = spread * (strengths[x] - strengths[o]) + 30 + planted * (first == 1)
    results = np.array(["", "1-0", "1/2-1/2", "0-1"])[random_outcomes(rng, expected_score(elo))]
    return results_frame([f"p{n}" for n in x], [f"p{n}" for n in o], results, FIRST_MOVES[first])


def write_file(folder, content, name="games.upgn"):
    """Write text or bytes to a file in `folder`, and return its path."""
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def error_codes(folder, content, name="games.upgn", **options):
    """Validate `content` as a file. Return the error code of each game, or None for a valid game."""
    frame = uttt.validate(write_file(folder, content, name), **options)
    return [None if valid else code for valid, code in zip(frame.valid, frame.code, strict=True)]


def restore_default_signals():
    """Restore the default handling of SIGINT and SIGHUP. Pass it as `preexec_fn` for a command that a test stops.

    A process inherits ignored signals, and background jobs and nohup ignore these two.
    """
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
