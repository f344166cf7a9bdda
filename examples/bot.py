"""This is a complete bot for CodinGame's protocol. It wins a board if it can, and otherwise plays at random.

On each turn it reads the opponent's last move, the number of legal moves, and then one legal move per line.
A move is "ROW COLUMN", both counted from 0 over the whole grid. To try the bot:

    uttt match "mine=python3 examples/bot.py" random
"""

import random
import sys

# The cells of a board are numbered 0 to 8 in reading order.
WINNING_LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]
my_marks = set()


def wins_board(move):
    """Return whether this move would give the bot three in a line in one small board."""
    board = move[0] // 3, move[1] // 3
    marks = my_marks | {move}
    cells = {3 * (row % 3) + column % 3 for row, column in marks if (row // 3, column // 3) == board}
    return any(line <= cells for line in WINNING_LINES)


for _opponents_move in sys.stdin:
    move_count = int(input())
    legal_moves = [tuple(map(int, input().split())) for _ in range(move_count)]
    winning_moves = [move for move in legal_moves if wins_board(move)]
    move = random.choice(winning_moves or legal_moves)
    my_marks.add(move)
    # `uttt match` records any name=value text after the move. Without the flush, the answer would never arrive.
    print(*move, f"choices={move_count}", flush=True)
