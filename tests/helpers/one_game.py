"""One finished game, with its moves in the forms that other programs write."""

from support import random_game

from uttt_notation.api.game import game_to_tree
from uttt_notation.game.squares import row_column

GAME = random_game(seed=1)
SQUARES = game_to_tree(GAME).main.squares
ROWS_AND_COLUMNS = [row_column(square) for square in SQUARES]
WINNER = {"1-0": "Ada", "0-1": "Ben"}[GAME.result]
