"""Runs the Rust chess reader that reading.py compares `uttt` with, and two small jobs that go with that.

    python benchmarks/peers.py prepare FOLDER       writes the chess games
    python benchmarks/peers.py rust FOLDER GAMES    reads about that many of them, and prints their plies
    python benchmarks/peers.py plies FILE.parquet   prints the plies in a file of our own games

reading.py runs each job as a process of its own, so that their imports do not add to its memory. Each job imports only
what it needs, because the Rust reader's start-up is timed too.
"""

import random
import sys
from pathlib import Path

GAMES_PER_CALL = 20_000
DISTINCT_GAMES = 1000
PLIES_PER_GAME = 59  # the mean length of our own random games
CHESS_FILE = "chess.feather"


def count_plies(path):
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    print(pc.sum(pq.read_table(path, columns=["plies"])["plies"]).as_py())


def write_chess_games(folder):
    """Write random chess games with seven tags each. They are stored already split, which favours the Rust reader."""
    import chess
    import chess.pgn
    import pyarrow as pa
    from pyarrow import feather

    path = Path(folder, CHESS_FILE)
    if path.exists():
        return
    rng = random.Random(1)
    games = []
    for _ in range(DISTINCT_GAMES):
        board = chess.Board()
        while board.ply() < PLIES_PER_GAME and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
        games.append(str(chess.pgn.Game.from_board(board)))
    feather.write_feather(pa.table({"pgn": games * (GAMES_PER_CALL // DISTINCT_GAMES)}), path)


def read_chess_games(folder, game_count):
    import rust_pgn_reader_python_binding as reader
    from pyarrow import feather

    games = feather.read_table(Path(folder, CHESS_FILE))["pgn"]
    calls = max(int(game_count) // GAMES_PER_CALL, 1)
    print(sum(reader.parse_games(games).num_moves for _ in range(calls)))


if __name__ == "__main__":
    jobs = {"plies": count_plies, "prepare": write_chess_games, "rust": read_chess_games}
    jobs[sys.argv[1]](*sys.argv[2:])
