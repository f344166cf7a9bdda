"""Games and helpers that many tests use."""

import random
import sys
from pathlib import Path

import uttt_notation as uttt
from uttt_notation.game.rules import parse_rules, rules_from_bits
from uttt_notation.game.state import State
from uttt_notation.notations.moves import default_spellings

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "sample_games"
LEAGUE = SAMPLES / "league.upgn"
UTTT = str(Path(sys.executable).with_name("uttt"))

ALL_RULES = [str(rules_from_bits(bits)) for bits in range(256) if bits & 96 != 96]
FLAT_RULES = [rules for rules in ALL_RULES if "recursive" not in rules]
SOME_RULES = [
    "standard", "most-boards", "half-points", "open-boards", "lose-turn", "first-board", "centre-start", "corner-start",
    "lose-turn most-boards open-boards", "recursive", "lose-turn open-boards recursive",
]  # fmt: skip


def random_squares(rules="standard", seed=0, plies=None, first=0):
    chance, state, squares = random.Random(seed), State(parse_rules(rules), first), []
    while state.legal() and len(squares) != plies:
        squares.append(chance.choice(state.legal()))
        state = state.play(squares[-1])
    return squares, state


def random_moves(rules="standard", seed=0, plies=None):
    names = default_spellings(parse_rules(rules).levels)
    return [names[square] for square in random_squares(rules, seed, plies)[0]]


def random_game(rules="standard", seed=0, plies=None, **more):
    return uttt.Game(random_moves(rules, seed, plies), rules=rules, **more)


def saved(folder, content, name="games.upgn"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def verdicts(folder, content, name="games.upgn", **options):
    """The error code of each game, or None."""
    frame = uttt.validate(saved(folder, content, name), **options)
    return [None if valid else code for valid, code in zip(frame.valid, frame.code, strict=True)]
