"""Tests of Parquet files: edits made with pandas, row groups, and damaged metadata."""

import subprocess

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from helpers.example_games import games_by_players
from support import UTTT

import uttt_notation as uttt
from uttt_notation.basics import limits
from uttt_notation.formats.tables import parquet


def test_parquet_survives_pandas_and_its_edits_count(tmp_path):
    uttt.write(uttt.Game("e5 {hi} d6", tags={"X": "Ada", "Event": "Cup"}), path := tmp_path / "games.parquet")
    frame = pd.read_parquet(path)
    assert (frame.X[0], list(frame.moves[0])) == ("Ada", [40, 36])
    frame.assign(X="Eve").to_parquet(path)
    assert list(uttt.read(path)) == [uttt.Game("e5 {hi} d6", tags={"X": "Eve", "Event": "Cup"})]


def test_a_row_group_that_misnames_a_column_is_still_read(tmp_path):
    path = tmp_path / "games.parquet"
    pq.write_table(pa.table({"moves": ["e5 d6"], "Event": ["Cup"]}), path, store_schema=False)
    before, _, after = path.read_bytes().rpartition(b"Event")
    path.write_bytes(before + b"Evxnt" + after)
    (game,) = uttt.read(path)
    assert (game.moves, game.tags["Event"]) == (["e5", "d6"], "Cup")


def test_a_column_whose_statistics_do_not_fit_its_schema_is_refused(tmp_path):
    path = tmp_path / "games.parquet"
    pq.write_table(pa.table({"moves": ["e5 d6", "a1", None]}), path, store_schema=False)
    optional, required = b"\x25\x02\x18\x05moves", b"\x25\x00\x18\x05moves"
    assert optional in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(optional, required))
    done = subprocess.run([UTTT, "validate", path], capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "damaged" in done.stderr


def test_parquet_is_written_in_groups_that_can_be_read_back(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_GROUP_BYTES", 20_000)
    monkeypatch.setattr(limits, "PARQUET_BYTES", 160_000)
    games = games_by_players(*["a" * 3000] * 100, "b" * 30_000, *"c" * 50)
    uttt.write(games, tmp_path / "games.parquet")
    assert list(uttt.read(tmp_path / "games.parquet")) == games
