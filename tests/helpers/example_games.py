"""Small collections of games that tests in several folders share."""

from support import SOME_RULES, random_game, results_frame

import uttt_notation as uttt
from uttt_notation.api.game import record_of
from uttt_notation.game.squares import symmetries
from uttt_notation.notations.moves import GRID

# Two random games for each of twelve rule sets that are not recursive.
FLAT_GAMES = [random_game(rules, seed, first="XO"[seed % 2]) for seed, rules in enumerate(SOME_RULES[:12] * 2)]

FROM_A_POSITION = uttt.Game(FLAT_GAMES[0].moves[9:], position=FLAT_GAMES[0].position(9).text())
MOVES = ["e5", "d6", "b8", "e4"]


def mirror_with_starter(game, symmetry):
    """Return the game under one of the board's eight symmetries, with the same starter."""
    moves = [GRID.spellings[symmetries()[symmetry][GRID.read(move)]] for move in game.moves]
    return uttt.Game(moves, rules=game.rules, first=game.tags.get("First"))


VALID_GAME = '\n\n[X "a"]\n\n1. e5 *\n'


def games_by_players(*names):
    """Return one game for each name, in which that player is X."""
    return [uttt.Game("e5", result="1-0", tags={"X": name, "O": "b"}) for name in names]


def game_between(x, o, result, moves=()):
    return uttt.Game(moves, result=result, tags={"X": x, "O": o})


# 150 random games with players and dates. Every seventh is unfinished, and O starts every third.
DATED_GAMES = [
    random_game(
        seed=seed,
        plies=None if seed % 7 else seed // 7,
        first="XO"[seed % 3 == 0],
        tags={"X": f"p{seed % 4}", "O": f"q{seed % 2}", "Date": f"2026.0{seed % 9 + 1}.15"},
    )
    for seed in range(150)
]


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
        [symmetries()[symmetry][square] for square in record_of(game).main.squares],
        notation="index",
        rules=game.rules,
        result=game.result,
    )


def games_frame(*games, **tags):
    """Return a DataFrame of one-move games from (X, O, result) tuples."""
    return results_frame(*zip(*games, strict=True), "e5", **tags)


ONE_GAME = [uttt.Game("e5", result="1-0")]
WON_BY_X = next(game for seed in range(99) if (game := random_game(seed=seed)).result == "1-0")

# X wins the centre board with e4, and O's b5 then sends X back there.
CENTRE_WON = "e6 e8 e5 d5 a4 a1 a2 b5 e4 e2"
