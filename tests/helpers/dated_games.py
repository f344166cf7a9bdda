"""The games on which statistics are tested, and functions for counting their results by hand."""

from support import random_moves

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.game.squares import symmetries


def dated_game_text(seed):
    """Return the text of one of DATED_GAMES. Reading them all at once is much quicker than making each `Game`."""
    moves = random_moves(seed=seed, plies=None if seed % 7 else seed // 7)
    starter = "O" if seed % 3 == 0 else "X"
    tags = f'[X "p{seed % 4}"] [O "q{seed % 2}"] [Date "2026.0{seed % 9 + 1}.15"] [First "{starter}"]'
    return f"{tags}\n\n{' '.join(moves)} *\n\n"


# 150 random games with players and dates. Every seventh is unfinished, and O starts every third.
DATED_GAMES = uttt.loads("".join(map(dated_game_text, range(150))))


def outcome_for_side(game, side):
    """Return the column in which this game is counted for a side (0 for X, 1 for O)."""
    return {
        "*": "none",
        "1/2-1/2": "draws",
        "1-0": "wins" if side == 0 else "losses",
        "0-1": "wins" if side else "losses",
    }[game.result]


def make_tallies(counts):
    """Turn counts by (key, outcome) into the games, wins, draws and losses of each key."""
    return {
        key: {"games": sum(counts[key, kind] for kind in ("none", "wins", "draws", "losses"))}
        | {kind: counts[key, kind] for kind in ("wins", "draws", "losses")}
        for key, _ in counts
    }


def mirror_with_result(game, symmetry):
    """Return the game under one of the board's eight symmetries, with its stated result. X starts."""
    return uttt.Game(
        [symmetries()[symmetry][square] for square in game_to_tree(game).main.squares],
        notation="index",
        rules=game.rules,
        result=game.result,
    )
