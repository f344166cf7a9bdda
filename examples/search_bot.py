"""This is a bot for CodinGame's protocol that looks a few moves ahead. It has constants to tune, and a bug to find.

    uttt match "mine=python3 examples/search_bot.py" random

With --bug, it believes that the side with fewer boards wins when neither has a line of them. It prints its score after
each move, from its own side. A score of 1000 claims a forced win, and -1000 a forced loss.
"""

import argparse
import sys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--nodes", type=int, default=300, help="search no deeper after this many positions")
parser.add_argument("--threat", type=float, default=0, help="the worth of two in a line in a small board")
parser.add_argument("--freedom", type=float, default=0, help="the worth of a free choice of board")
parser.add_argument("--bug", action="store_true", help="get the count of boards at the end of a game wrong")
settings = parser.parse_args()

MAX_DEPTH = 20
WIN = 1000
BOARD = 10  # the worth of a small board

# Boards, and the cells of a board, are numbered 0 to 8 in reading order. A set of them is a mask of nine bits.
LINES = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124]
ALL = 0o777
HAS_LINE = [any(mask & line == line for line in LINES) for mask in range(ALL + 1)]
# For each set of marks, the cells that would complete a line.
COMPLETING = [sum(1 << cell for cell in range(9) if HAS_LINE[mask | 1 << cell]) for mask in range(ALL + 1)]


class Position:
    """A position as the side to move sees it. `mine` and `theirs` have the marks in each board."""

    def __init__(self, mine=(0,) * 9, theirs=(0,) * 9, my_boards=0, their_boards=0, closed=0, target=None):
        self.mine, self.theirs = mine, theirs
        self.my_boards, self.their_boards = my_boards, their_boards
        self.closed = closed  # the boards that are won or full
        self.target = target  # the board to play in, or None for a free choice

    def open_boards(self):
        return [board for board in range(9) if not self.closed >> board & 1]

    def legal_moves(self):
        boards = self.open_boards() if self.target is None else [self.target]
        taken = [mine | theirs for mine, theirs in zip(self.mine, self.theirs, strict=True)]
        return [(board, cell) for board in boards for cell in range(9) if not taken[board] >> cell & 1]

    def play(self, move):
        """Return the position after a move, as the other side sees it."""
        board, cell = move
        marks = self.mine[board] | 1 << cell
        mine = (*self.mine[:board], marks, *self.mine[board + 1 :])
        my_boards = self.my_boards | HAS_LINE[marks] << board
        is_closed = HAS_LINE[marks] or marks | self.theirs[board] == ALL
        closed = self.closed | is_closed << board
        target = None if closed >> cell & 1 else cell
        return Position(self.theirs, mine, self.their_boards, my_boards, closed, target)

    def board_lead(self):
        return self.my_boards.bit_count() - self.their_boards.bit_count()

    def estimate(self):
        """Guess how good an unfinished position is."""
        score = BOARD * self.board_lead()
        for board in self.open_boards():
            mine, theirs = self.mine[board], self.theirs[board]
            score += settings.threat * (bool(COMPLETING[mine] & ~theirs) - bool(COMPLETING[theirs] & ~mine))
        if self.target is None:
            score += settings.freedom
        return score


class Search:
    """One search for a move, by negamax with alpha-beta pruning."""

    def __init__(self):
        self.nodes = 0

    def choose_move(self, position):
        """Search one ply deeper at a time, until the nodes are spent. Returns the score and the best move."""
        for depth in range(1, MAX_DEPTH + 1):
            score, move = self.negamax(position, depth, -WIN - 1, WIN + 1)
            if self.nodes >= settings.nodes or abs(score) == WIN:
                break
        return score, move

    def negamax(self, position, depth, alpha, beta):
        """Return the score of a position for the side to move, and its best move."""
        self.nodes += 1
        if HAS_LINE[position.their_boards]:
            return -WIN, None
        if position.closed == ALL:
            lead = -position.board_lead() if settings.bug else position.board_lead()
            return WIN * ((lead > 0) - (lead < 0)), None
        if depth == 0:
            return position.estimate(), None
        best_move = None
        for move in position.legal_moves():
            opponents_score, _ = self.negamax(position.play(move), depth - 1, -beta, -alpha)
            if -opponents_score > alpha:
                alpha, best_move = -opponents_score, move
            if alpha >= beta:
                break
        return alpha, best_move


def read_move(line):
    row, column = map(int, line.split())
    return 3 * (row // 3) + column // 3, 3 * (row % 3) + column % 3


position = Position()
for opponents_move in sys.stdin:
    if opponents_move.split() != ["-1", "-1"]:
        position = position.play(read_move(opponents_move))
    listed_moves = [read_move(input()) for _ in range(int(input()))]
    if len(listed_moves) == 1:
        # `uttt` sets openings and test positions by listing a single move, so the bot must play that one.
        move, message = listed_moves[0], ""
    else:
        score, move = Search().choose_move(position)
        message = f" score={round(score)}"
    position = position.play(move)
    board, cell = move
    print(f"{3 * (board // 3) + cell // 3} {3 * (board % 3) + cell % 3}{message}", flush=True)
