"""Short runs of the checks in tests/fuzzing.py, which feed mutated files to the readers."""

import pytest
from fuzzing import (
    PIECES,
    check_reader,
    export_games,
    fuzz_archive,
    fuzz_reader,
    fuzz_tokeniser,
    reading_outcome,
    seed_games,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from support import slow_except

from uttt_notation.referee.read_settings import ReadSettings


@pytest.mark.parametrize("fuzz", [fuzz_tokeniser, fuzz_reader, fuzz_archive])
def test_a_few_mutated_files_pass_each_check(fuzz):
    """The slow tests below try many more."""
    assert sum(map(fuzz, range(500, 510))) > 0


@pytest.mark.slow
@pytest.mark.parametrize("first_seed", [0, 60])
def test_grammar_and_tokeniser_agree_on_valid_mutated_and_messy_games(first_seed):
    assert sum(map(fuzz_tokeniser, range(first_seed, first_seed + 60))) > 150


@pytest.mark.parametrize("format", slow_except(["upgn", "text", "json", "csv"], ["upgn"]))
def test_a_block_may_end_at_any_byte(format):
    games = [seed_games()[number] for number in (4, 8, 20)]
    text = export_games(games, format).decode().replace("\n", "\r\n").replace(games[1].moves[2], games[1].moves[1], 1)
    whole = reading_outcome(text, ReadSettings())
    assert [row["valid"] for row in whole["verdicts"]].count(False) >= 1 < len(whole["verdicts"])
    assert [size for size in range(4, 150) if reading_outcome(text, ReadSettings(), size) != whole] == []


@pytest.mark.slow
def test_any_file_is_read_or_refused_and_what_is_read_round_trips():
    assert sum(map(bool, map(fuzz_reader, range(200)))) > 60


@pytest.mark.release
def test_many_more_mutated_files_pass_both_checks():
    assert sum(map(fuzz_tokeniser, range(1000, 1500))) > 1200
    assert sum(map(bool, map(fuzz_reader, range(1000, 2000)))) > 300


@pytest.mark.slow
def test_any_workbook_or_npz_is_read_or_refused():
    assert sum(map(bool, map(fuzz_archive, range(300)))) > 50


@pytest.mark.slow
@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map(b"".join))
def test_any_sequence_of_awkward_pieces_is_read_or_refused(data):
    assert check_reader(data) <= len(data)
