"""The other programs that reading.py times, each as a process of its own."""

import random
import sys
from pathlib import Path

GAMES_A_CALL = 20_000


def plies(path):
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    print(pc.sum(pq.read_table(path, columns=["plies"])["plies"]).as_py())


def prepare(folder):
    """Random chess games of 59 plies with seven tags. The reader gets them already split, which favours it."""
    import chess
    import chess.pgn
    import pyarrow as pa
    from pyarrow import feather

    path, chance, games = Path(folder, "chess.feather"), random.Random(1), []
    while not path.exists() and len(games) < 1000:
        board = chess.Board()
        while board.ply() < 59 and (moves := list(board.legal_moves)):
            board.push(chance.choice(moves))
        games.append(str(chess.pgn.Game.from_board(board)))
    if games:
        feather.write_feather(pa.table({"pgn": games * (GAMES_A_CALL // 1000)}), path)


def rust(folder, games):
    import rust_pgn_reader_python_binding as reader
    from pyarrow import feather

    column = feather.read_table(Path(folder, "chess.feather"))["pgn"]
    print(sum(reader.parse_games(column).num_moves for _ in range(max(int(games) // GAMES_A_CALL, 1))))


if __name__ == "__main__":
    {"plies": plies, "prepare": prepare, "rust": rust}[sys.argv[1]](*sys.argv[2:])
