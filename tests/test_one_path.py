"""Whatever the format and however it is read, a game meets the same referee and its tags mean the same."""

import csv
import json
import lzma
import struct
import sys

import pandas as pd
import pytest
from support import LEAGUE, random_game, saved, verdicts
from test_mess import GAMES, LAYOUTS, MESS, TYPED, spelled

import uttt_notation as uttt
from uttt_notation.files import text_stream as text_files
from uttt_notation.formats import FORMATS
from uttt_notation.kernel import reading as kernel
from uttt_notation.notations import parsers

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BOTH_WAYS = [name for name, format in FORMATS.items() if format.read and format.write]


@pytest.fixture
def refusing_referee(monkeypatch):
    """Call it, and from then on the kernel's referee raises when it is given moves."""
    real = kernel.referee

    def referee(entries, on_illegal=0):
        if len(entries) and entries.moves.sizes.any():
            raise RuntimeError("the referee was asked")
        return real(entries, on_illegal)

    return lambda: monkeypatch.setattr(kernel, "referee", referee)


MESSY_TEXTS = {
    **MESS,
    **{f"text, {name}": "".join(layout(spelled(game)) for game in GAMES) for name, layout in LAYOUTS.items()},
    **{f"typed, {name}": "".join(map(way, GAMES)) for name, way in TYPED.items()},
    "an illegal move": "1. e5 a1 *",
    "a syntax error": "1. e5 { d6 *",
    "a bad position": '[FEN "9/9"] 1. e5 *',
}


@pytest.mark.parametrize("name", MESSY_TEXTS)
def test_mess_and_errors_reach_the_one_referee(tmp_path, refusing_referee, name):
    refusing_referee()
    with pytest.raises(RuntimeError, match="was asked"):
        uttt.validate(saved(tmp_path, MESSY_TEXTS[name], "games"))


@pytest.mark.parametrize("format", BOTH_WAYS)
def test_every_format_reaches_the_one_referee(tmp_path, refusing_referee, format):
    uttt.write(GAMES, tmp_path / "games", to=format)
    refusing_referee()
    with pytest.raises(RuntimeError, match="was asked"):
        uttt.validate(tmp_path / "games")


@pytest.fixture
def parses(monkeypatch):
    """The texts that lark is given."""
    texts, lark = [], type(parsers.load_parser("upgn"))
    real = lark.parse_interactive
    monkeypatch.setattr(lark, "parse_interactive", lambda self, text: texts.append(text) or real(self, text))
    return texts


WELL_FORMED = {
    "chess tags": '[White "Ada"]\n[Black "Ben"]\n\n1. e5 d6 2. b8 1-0\n\n',
    "glyphs and comments": '[X "a"]\n\n1. e5! {[%eval 0.1] good} 1... d6 $2 ; why\n2. b8?! *\n\n',
    "variations": '[X "a"]\n\n1. e5 (1. a1 a2 (1... b2)) 1... d6 *\n\n',
    "a start position": '[FEN "9/9/9/9/4X4/9/9/9/9 O 5"]\n\n1... d6 2. b8 *\n\n',
    "a recursive game": '[Variant "recursive"]\n\n1. 5-3-7 3-7-1 *\n\n',
    "an illegal move": '[X "a"]\n\n1. e5 a1 2. a2 *\n\n',
}


@pytest.mark.parametrize("name", WELL_FORMED)
def test_well_formed_games_need_no_grammar_unless_it_is_asked_for(tmp_path, monkeypatch, parses, name):
    path = saved(tmp_path, WELL_FORMED[name] * 3)
    games = list(uttt.read(path, on_illegal="forfeit"))
    assert (len(games), parses) == (3, [])
    monkeypatch.setenv("UTTT_PLAIN", "1")
    assert list(uttt.read(path, on_illegal="forfeit")) == games
    assert len(parses) >= 3


@pytest.mark.parametrize("format", BOTH_WAYS)
def test_short_games_stay_apart(tmp_path, format):
    games = [uttt.Game(moves) for moves in ("e5 d6", "b8 e4", "e5", "e5 d6", "e5 d6 b8")]
    for count in (2, 5):
        uttt.write(games[:count], tmp_path / "games", to=format)
        assert [game.moves for game in uttt.read(tmp_path / "games")] == [game.moves for game in games[:count]]


@pytest.mark.parametrize("cut", [1, 5, 12, 20, 30])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_json_line_without_its_start_is_an_invalid_game(tmp_path, cut, place):
    lines = ['{"X": "Ada", "moves": ["e5", "d6", "b8"]}\n'] * 3
    lines[place] = lines[place][cut:]
    assert verdicts(tmp_path, "".join(lines), "a.jsonl") == ["syntax" if line == place else None for line in range(3)]


def test_an_empty_array_is_never_lost_silently(cli, tmp_path):
    assert [game.moves for game in uttt.loads('["e5", "d6"]\n[]\n["e5"]\n')] == [["e5", "d6"], [], ["e5"]]
    assert "no games" in cli("validate", saved(tmp_path, "[]", "a.json"), code=2).stderr


@pytest.mark.parametrize("format", ["upgn", "jsonl", "csv", "parquet"])
def test_dates_mean_the_same_in_every_format(tmp_path, format):
    uttt.write(uttt.Game("e5", tags={"Date": "01/02/2024"}), tmp_path / "games", to=format)
    dates = [next(uttt.read(tmp_path / "games", dates=order)).tags["Date"] for order in ("dmy", "mdy")]
    assert dates == ["2024.02.01", "2024.01.02"]


def test_a_frame_with_datetimes_is_selected_by_date():
    frame = uttt.games([uttt.Game("e5", tags={"Date": date}) for date in ("2024.01.31", "2025.06.01")])
    frame["Date"] = pd.to_datetime(frame.Date)
    assert [game.tags["Date"] for game in uttt.select(frame, since="2025")] == ["2025.06.01"]


@pytest.mark.parametrize("date", ["2024-13-45", "2023-02-29", "31.04.2024"])
def test_an_impossible_date_is_kept_as_written_with_a_note(date):
    with pytest.warns(uttt.ReadWarning, match="no day of the calendar"):
        [game] = uttt.loads(f'[Date "{date}"] 1. e5 *')
    assert game.tags["Date"] == date
    assert list(uttt.select([game], since="2000")) == []


@pytest.mark.parametrize(("x", "o"), [("Ada", "White"), ("Black", "Ben"), ("Black", "White")])
def test_a_player_called_like_a_side_is_that_player(x, o):
    results = [uttt.loads(json.dumps({"X": x, "O": o, "winner": who, "moves": ["e5"]}))[0].result for who in (x, o)]
    assert results == ["1-0", "0-1"]


@pytest.mark.parametrize("quoted", ["[State]", '[PlayerX "a"]', "update game field 0,0", "X,O,moves"])
def test_a_comment_cannot_change_the_format(cli, quoted):
    [row] = cli("validate", "-", "--json", input=f'[X "a"]\n\n1. e5 {{see\n{quoted}\nbelow}} d6 *\n').rows
    assert (row["format"], row["valid"], row["plies"]) == ("upgn", True, 2)


@pytest.mark.parametrize("name", ["MCTSα", "a→b", "±∓", "½", "Kɔfi", "Guǒ", "JOSÉ’S"])
def test_utf_8_is_never_taken_for_western_text(tmp_path, name):
    assert next(uttt.read(saved(tmp_path, f'[X "{name}"]\n\n1. e5 *\n'))).tags["X"] == name


@pytest.mark.parametrize("name", ["JOSÉ’S", "Zoë", "Åsa – Ørn", "“Søren”"])
@pytest.mark.parametrize("before", [0, 400])
def test_western_text_is_read_with_a_note(tmp_path, monkeypatch, name, before):
    monkeypatch.setattr(text_files, "BLOCK_BYTES", 1 << 16)
    text = f"{GAMES[0].with_tags(X='a')}\n" * before + f'[X "{name}"]\n\n1. e5 *\n'
    with pytest.warns(uttt.ReadWarning, match="not UTF-8"):
        assert list(uttt.read(saved(tmp_path, text.encode("cp1252"))))[-1].tags["X"] == name


@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "Борис"), ("shift-jis", "太郎"), ("cp437", "Zoë")])
def test_a_named_encoding(cli, tmp_path, encoding, name):
    path = saved(tmp_path, f'[X "{name}"]\n\n1. e5 *\n'.encode(encoding))
    assert name in cli("convert", path, "--encoding", encoding, "--to", "upgn").stdout


def test_text_that_does_not_decode_names_its_line_and_the_flag(cli, tmp_path):
    path = saved(tmp_path, b'[X "a"]\n\n1. e5 *\n\n[X "\xff"]\n\n1. e5 *\n')
    result = cli("validate", path, "--encoding", "utf-8", code=2)
    assert "games.upgn:5: " in result.stderr
    assert "--encoding" in result.stderr
    assert "unknown encoding" in cli("validate", path, "--encoding", "klingon", code=2).stderr


def test_archives_of_several_frames(tmp_path):
    texts = [f"{game}\n".encode() for game in GAMES]
    frames = map(zstd.compress, texts)
    as_pzstd_writes = b"".join(struct.pack("<III", 0x184D2A50, 4, len(frame)) + frame for frame in frames)
    assert list(uttt.read(saved(tmp_path, as_pzstd_writes, "a.upgn.zst"))) == GAMES
    assert list(uttt.read(saved(tmp_path, b"".join(map(lzma.compress, texts)), "unnamed"))) == GAMES


@pytest.mark.parametrize("words", [["convert"], ["convert", "--to", "plies"], ["select"]])
def test_tsv_has_tabs(cli, tmp_path, words):
    uttt.write(GAMES, "games.upgn")
    cli(*words, "games.upgn", "-o", "out.tsv")
    assert "X" in next(csv.reader((tmp_path / "out.tsv").read_text("utf-8-sig").splitlines(), delimiter="\t"))
    assert [game.moves for game in uttt.read("out.tsv")] == [game.moves for game in GAMES]


@pytest.mark.parametrize(
    "words", [["report", "-o", "cup.pdf"], ["report", "-o", "cup.png"], ["select", "-o", "cup.html"]]
)
def test_an_output_is_never_named_for_what_it_is_not(cli, tmp_path, words):
    assert words[-1] in cli(words[0], LEAGUE, *words[1:], code=2).stderr
    assert list(tmp_path.iterdir()) == []


def table_of(games, a_row):
    rows = [["game", "X", "eval", "moves" if a_row == "game" else "move"]]
    for number, game in enumerate(games):
        cells = [" ".join(game.moves)] if a_row == "game" else game.moves
        rows += [[number, "Zoë, Z\u00a0", "", cell] for cell in cells]
    return rows


@pytest.mark.parametrize("a_row", ["game", "move"])
def test_a_long_table_with_odd_rows_among_the_usual(tmp_path, monkeypatch, a_row):
    games = list(uttt.generate(3000 if a_row == "game" else 150))
    rows = table_of(games, a_row)
    rows[2500:2500] = [rows[0], [], ["---"] * 4]
    rows[-1][-1] += "x"
    with (tmp_path / "log.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    monkeypatch.setattr(text_files, "BLOCK_BYTES", 1 << 16)
    found = list(uttt.read(tmp_path / "log.csv", on_illegal="skip"))
    assert [(game.tags["X"], game.moves) for game in found] == [("Zoë, Z", game.moves) for game in games[:-1]]
    assert uttt.validate(tmp_path / "log.csv").line.iloc[-1] == len(rows)


def test_small_files_that_share_a_load_keep_their_own_notations_and_errors(cli, tmp_path):
    game = random_game()
    saved(tmp_path, " ".join(spelled(game, "index")), "a.txt")
    saved(tmp_path, b"\x89PNG\r\n\x1a\n" + bytes(99), "b.txt")
    saved(tmp_path, " ".join(spelled(game, "compass")), "c.txt")
    saved(tmp_path, "\n\n1. e5 a1 *", "d.upgn")
    result = cli("validate", ".", "--json", code=2)
    assert [(row["file"], row["game"], row["notation"], row["valid"]) for row in result.rows] == [
        ("a.txt", 1, "index", True),
        ("c.txt", 1, "compass", True),
        ("d.upgn", 1, "grid", False),
    ]
    assert "b.txt: this is not a file of games" in result.stderr


@pytest.mark.parametrize("move", ["[-1, -1]", "[3, -3]", '"3,"', '{"row": 3, "col": null}'])
def test_a_pair_that_is_off_the_board_or_half_given_is_no_move(tmp_path, move):
    assert verdicts(tmp_path, f'{{"moves": [[4, 4], {move}, "3"]}}', "a.jsonl", notation="row-col") == ["syntax"]


JSON_GAMES = {
    "ours": lambda number, game: {"tags": {"X": " a\0", "Round": f"{number}"}, "moves": game.moves, "uttt_format": 1},
    "plain values": lambda number, game: {"id": number, "x": None if number % 3 else 1.0, "moves": game.moves},
    "objects": lambda number, game: {"moves": [{"move": move, "eval": 0.5} for move in game.moves]},
    "sides": lambda number, game: {"moves": [{"move": move, "side": "XO"[number % 2]} for move in game.moves]},
    "players": lambda number, game: {"players": ["a", "b"], "moves": " ".join(game.moves)},
}


@pytest.mark.parametrize("shape", JSON_GAMES)
def test_many_json_games_read_as_each_does_alone(tmp_path, monkeypatch, shape):
    lines = [json.dumps(JSON_GAMES[shape](*each)) for each in enumerate(uttt.generate(60))]
    lines[20], lines[40] = lines[20].replace("5", "4"), lines[40][:-9]
    path = saved(tmp_path, "\n".join(lines), "a.jsonl")
    games, frame = list(uttt.read(path, on_illegal="skip")), uttt.validate(path)
    monkeypatch.setenv("UTTT_PLAIN", "1")
    assert (len(games), games) == (58, list(uttt.read(path, on_illegal="skip")))
    pd.testing.assert_frame_equal(frame, uttt.validate(path))
