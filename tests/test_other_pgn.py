"""PGN as other tools leave it, and as they need it."""

import re
from pathlib import Path

import pytest
from support import random_game, saved, verdicts

import uttt_notation as uttt
from uttt_notation.records.eval_comments import parse_eval

FINISHED = next(game for seed in range(99) if (game := random_game(seed=seed)).result == "1-0")


@pytest.fixture(params=["kernel", "grammar"])
def either_reader(request, monkeypatch):
    if request.param == "grammar":
        monkeypatch.setenv("UTTT_PLAIN", "1")


def test_a_tag_cut_off_by_a_crash_merges_no_games(tmp_path, either_reader):
    text = '[Event "one"]\n[X "Ad[Event "two"]\n[X "Cy"]\n\n1. e5 d6 *\n'
    assert verdicts(tmp_path, text) == ["syntax", None]
    assert next(uttt.read(tmp_path / "games.upgn", on_illegal="skip")).tags["X"] == "Cy"


def test_a_repeated_tag_starts_a_game_after_one_with_no_moves(either_reader):
    games = uttt.loads('[Event "one"]\n[X "Ada"]\n[Event "two"]\n[X "Cy"]\n1. e5 *')
    assert [(game.tags["X"], len(game.moves)) for game in games] == [("Ada", 0), ("Cy", 1)]


def test_a_file_that_stops_in_a_game_is_pointed_out(either_reader):
    with pytest.warns(uttt.ReadWarning, match="may be cut off"):
        uttt.loads(f"{FINISHED}\n{FINISHED}"[:-60].rpartition(" ")[0])


def test_unquoted_tags_and_startpos(either_reader):
    (game,) = uttt.loads('[Event "e"]\n[Round 3]\n[FEN "startpos"]\n\n1. e5 d6 *')
    assert (game.tags["Round"], "FEN" in game.tags, len(game.moves)) == ("3", False, 2)


@pytest.mark.parametrize(("sign", "glyph"), [("±", "$16"), ("+-", "$18"), ("-+", "$19"), ("+=", "$14"), ("=", "$10")])
def test_assessments_are_glyphs(either_reader, sign, glyph):
    (game,) = uttt.loads(f'[X "a"]\n\n1. e5 {sign} d6 *')
    assert f"e5 {glyph}" in str(game)


def test_a_double_forfeit_is_a_result_for_nobody(either_reader):
    (game,) = uttt.loads('[X "a"]\n[O "b"]\n[Result "0-0"]\n\n1. e5 0-0')
    assert (game.result, len(game.moves), game.tags["ResultText"]) == ("*", 1, "0-0")


def test_a_move_off_the_board_forfeits_only_on_request(tmp_path):
    text = '[X "a"]\n\n1. e5 d6 2. j0 0-1'
    assert verdicts(tmp_path, text) != [None]
    (game,) = uttt.loads(text, on_illegal="forfeit")
    assert (game.result, len(game.moves)) == ("0-1", 2)


def test_an_evaluation_may_have_a_depth():
    assert parse_eval(["[%eval 0.12,20]"]) == (0, 0.12)


def test_repair_puts_no_word_of_its_own_among_the_moves(cli, tmp_path):
    saved(tmp_path, '{"moves": ["e5", "d6", "1-0 (", "} 1.", "* [", "a1"]}\n', "games.jsonl")
    cli("repair", "games.jsonl", "-o", "kept.upgn", code=1)
    lines = Path("kept.upgn").read_text().splitlines()
    assert [line for line in lines if line and line[0] not in ";["] == ["*"]
    assert not uttt.validate("kept.upgn").valid.any()


def test_white_is_whoever_started(cli, tmp_path):
    saved(tmp_path, '[X "Ada"]\n[O "Ben"]\n[First "O"]\n\n1. e5 {[%eval -0.5]} 0-1')
    text = cli("convert", "games.upgn", "--to", "pgn").stdout
    assert re.findall(r'\[(White|Black|Result) "(.*)"\]', text) == [
        ("White", "Ben"),
        ("Black", "Ada"),
        ("Result", "1-0"),
    ]
    assert "[%eval 0.5" in text


@pytest.mark.parametrize(("format", "moves"), [("upgn", "1. E5 D6"), ("utn", "1. 5-5 5-1"), ("ugn", "E5 E1")])
def test_portable_games_are_plain_and_read_back(cli, tmp_path, format, moves):
    saved(tmp_path, '[X "Ada"]\n[O "Ben"]\n\n1. e5! {good} d6 (1... d5) *')
    text = cli("convert", "games.upgn", "--to", format, "--portable").stdout
    assert moves in text
    assert not set("{(!") & set(text)
    assert list(uttt.loads(text)[0].moves) == ["e5", "d6"]


def test_portable_leaves_out_what_its_reader_would_referee_wrongly(cli, tmp_path):
    saved(tmp_path, f"{FINISHED}\n{random_game('open-boards')}")
    assert len(uttt.loads(cli("convert", "games.upgn", "--to", "upgn", "--portable", code=1).stdout)) == 1


def test_a_format_of_one_game_a_file_goes_to_a_folder(cli, tmp_path):
    saved(tmp_path, f"{FINISHED}\n{FINISHED}")
    cli("convert", "games.upgn", "--to", "utn", "--portable", "-o", "out/")
    assert [len(uttt.loads(path.read_text())) for path in Path("out").iterdir()] == [1, 1]


@pytest.mark.parametrize("command", [["replay"], ["analyse", "--simulations", "20"]])
def test_a_class_gets_its_own_notation_back(cli, tmp_path, command):
    typed = cli("convert", saved(tmp_path, str(FINISHED)), "--to", "utn").stdout
    shown = cli(command[0], saved(tmp_path, typed, "class.utn"), *command[1:]).stdout
    assert re.search(r"\b[2-9]-[2-9]\b", shown)
    assert not re.search(r"\b[a-i][1-9]\b", shown)
