"""Small collections of games that tests in several folders share."""

from support import SOME_RULES, random_game, results_frame

import uttt_notation as uttt
from uttt_notation.game.squares import symmetries
from uttt_notation.notations.moves import GRID

# Two random games for each of twelve rule sets that are not recursive.
FLAT_GAMES = [random_game(rules, seed, first="XO"[seed % 2]) for seed, rules in enumerate(SOME_RULES[:12] * 2)]

FROM_A_POSITION = uttt.Game(FLAT_GAMES[0].moves[9:], position=FLAT_GAMES[0].position(9).text())
MOVES = ["e5", "d6", "b8", "e4"]
VALID_GAME = '\n\n[X "a"]\n\n1. e5 *\n'
ONE_GAME = [uttt.Game("e5", result="1-0")]
WON_BY_X = next(game for seed in range(99) if (game := random_game(seed=seed)).result == "1-0")

# X wins the centre board with e4, and O's b5 then sends X back there.
CENTRE_WON = "e6 e8 e5 d5 a4 a1 a2 b5 e4 e2"


def mirror_with_starter(game, symmetry):
    """Return the game under one of the board's eight symmetries, with the same starter."""
    moves = [GRID.square_names[symmetries()[symmetry][GRID.parse(move)]] for move in game.moves]
    return uttt.Game(moves, rules=game.rules, first=game.tags.get("First"))


def games_by_players(*names):
    """Return one game for each name, in which that player is X."""
    return [uttt.Game("e5", result="1-0", tags={"X": name, "O": "b"}) for name in names]


def game_between(x, o, result, moves=()):
    """Return a game between two named players."""
    return uttt.Game(moves, result=result, tags={"X": x, "O": o})


def games_frame(*games, **tags):
    """Return a DataFrame of one-move games from (X, O, result) tuples."""
    return results_frame(*zip(*games, strict=True), "e5", **tags)
