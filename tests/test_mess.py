"""Ordinary mess gives the same games as a clean file, and damage costs as little as it can."""

import gzip
import json
import re
import zipfile

import pandas as pd
import pytest
from support import random_game, saved, verdicts

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.notations.moves import NOTATIONS

GAMES = [
    random_game(seed=seed, tags={"Event": "Cup", "Date": "2026.03.14", "X": "Zoë", "O": "Ben"}) for seed in range(3)
]
CLEAN = "\n".join(map(str, GAMES))
NO_RESULTS = re.sub(r"(?m)\s(1-0|0-1|1/2-1/2)$", "", CLEAN)

MESS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no blank lines": CLEAN.replace("\n\n", "\n"),
    "blank lines everywhere": CLEAN.replace("\n", "\n\n"),
    "one line": CLEAN.replace("\n", " "),
    "joined files": "".join("\ufeff" + str(game).strip() for game in GAMES),
    "indented": CLEAN.replace("\n", "  \n\t"),
    "titles": CLEAN.replace("[Event", "Round 3 (Ada's {best} game)\n\n[Event"),
    "titles after no result": NO_RESULTS.replace("[Event", "Next game\n[Event"),
    "escaped lines and ctrl-z": "% exported\n" + CLEAN + "\x1a",
    "upper-case moves": re.sub(r"\b[a-i][1-9]\b", lambda move: move[0].upper(), CLEAN),
    "lower-case tags": re.sub(r"\[\w+", lambda name: name[0].lower(), CLEAN),
    "chess players": CLEAN.replace("[X ", "[White ").replace("[O ", "[Black "),
    "word processor": re.sub(r'"(.*)"', r"“\1”", CLEAN).replace("-", "–").replace(". ", ".\u00a0"),
    "guillemets": re.sub(r'"(.*)"', "«\u00a0\\1\u00a0»", CLEAN),
    "single quotes": CLEAN.replace('"', "'"),
    "curly single quotes": re.sub(r'"(.*)"', r"‘\1’", CLEAN),
    "from a web page": CLEAN.replace(" ", "\u00a0"),
    "colons in tags": CLEAN.replace(' "', ': "'),
    "ruled off": NO_RESULTS.replace("[Event", "=====\n[Event"),
    "results in brackets": re.sub(r"(?m)(1-0|0-1|1/2-1/2)$", r"(\1)", CLEAN),
    "numbers in brackets": re.sub(r"\b(\d+)\. ", r"(\1) ", CLEAN),
    "no results": re.sub(r"\[Result.*\n", "", NO_RESULTS),
    "no numbers": re.sub(r"\b\d+\. ", "", CLEAN),
    "numbers with brackets": re.sub(r"\b(\d+)\. ", r"\1) ", CLEAN),
    "bare numbers": re.sub(r"\b(\d+)\. ", r"\1 ", CLEAN),
    "commas": re.sub(r"([a-i][1-9]) ", r"\1, ", CLEAN),
    **{
        date: CLEAN.replace("2026.03.14", date)
        for date in ("2026-03-14", "14.3.26", "3/14/2026", "14 March 2026", "Sat, Mar 14th, 2026", "20260314")
    },
}


@pytest.mark.parametrize("name", MESS)
def test_messy_upgn(cli, tmp_path, name):
    path = saved(tmp_path, MESS[name])
    assert list(uttt.read(path)) == GAMES
    assert "not canonical" in cli("validate", path, "--strict", code=1).stdout


def test_an_export_is_canonical(cli, tmp_path):
    assert "all valid" in cli("validate", saved(tmp_path, CLEAN), "--strict").stdout


def spelled(game, notation="grid"):
    return [NOTATIONS[notation].square_names[square] for square in game_to_tree(game).main.squares]


def pairs(moves):
    return enumerate((moves[ply : ply + 2] for ply in range(0, len(moves), 2)), 1)


LAYOUTS = {
    "a game a line": lambda moves: " ".join(moves) + "\n",
    "commas": lambda moves: ",".join(moves) + "\n",
    "semicolons": lambda moves: " ".join(f"{n}. {' '.join(pair)};" for n, pair in pairs(moves)) + "\n",
    "arrows": lambda moves: " -> ".join(moves) + "\n",
    "a printed list": lambda moves: f"{moves}\n",
    "labelled": lambda moves: f"Game 1: {' | '.join(moves)}\n",
    "a move a line": lambda moves: "\n".join(moves) + "\n\n",
    "double-spaced": lambda moves: "\n\n".join(moves) + "\n\n\n\n",
    "a pair a line": lambda moves: "".join(" ".join(pair) + "\n" for _, pair in pairs(moves)) + "\n",
    "numbered with no gaps": lambda moves: "".join(f"{n})\t{' - '.join(pair)}\n" for n, pair in pairs(moves)),
    "every ply numbered": lambda moves: "".join(f"{n}: {move}\n" for n, move in enumerate(moves, 1)) + "\n",
    "numbered from 0": lambda moves: "".join(f"{n}: {move}\n" for n, move in enumerate(moves)) + "\n",
    "dot and bracket": lambda moves: "".join(f"{n}.) {' '.join(pair)}\n" for n, pair in pairs(moves)) + "\n",
    "in sentences": lambda moves: "".join(f"{'XO'[n % 2]} plays {move}\n" for n, move in enumerate(moves)) + "\n",
    "sides named": lambda moves: "".join(f"{'XO'[n % 2]}: {move}\n" for n, move in enumerate(moves)) + "\n",
    "wrapped": lambda moves: "".join(" ".join(moves[n : n + 10]) + "\n" for n in range(0, len(moves), 10)) + "\n",
    "titled": lambda moves: "Friday's game\n=====\n" + "\n".join(moves) + "\n\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("notation", ["grid", "board-cell", "row-col", "index"])
def test_text_layouts(layout, notation):
    text = "".join(LAYOUTS[layout](spelled(game, notation)) for game in GAMES)
    assert [game.moves for game in uttt.loads(text)] == [game.moves for game in GAMES]


def paper(headings, row="{},{}\n", joiner=","):
    return lambda game: headings + "".join(row.format(n, joiner.join(pair)) for n, pair in pairs(game.moves)) + "\n"


TYPED = {
    "run together": lambda game: "".join(game.moves) + "\n",
    "digits run together": lambda game: "".join(spelled(game, "board-cell")).replace("-", "") + "\n",
    "sides attached": lambda game: " ".join("XO"[n % 2] + move for n, move in enumerate(game.moves)) + "\n",
    "spaced slashes": lambda game: ", ".join(spelled(game, "compass")).replace("/", " / ") + "\n",
    "a markdown table": paper("| No. | X | O |\n|---|:---:|---|\n", "| {} | {} |\n", " | "),
    "players as headings": paper("Move,Player X,Player O\n"),
    "turns": paper("Turn,X's move,O's move\n"),
    "guarded from a spreadsheet": lambda game: (
        "No.,move\n" + "".join(f'{n},="{move}"\n' for n, move in enumerate(spelled(game, "board-cell"), 1))
    ),
    "numpy numbers": lambda game: f'X,moves\nAda,"[{", ".join(f"np.int64({n})" for n in spelled(game, "index"))}]"\n',
    "padded": lambda game: json.dumps({"moves": [*map(int, spelled(game, "index")), -1, -1]}) + "\n",
}


@pytest.mark.parametrize("way", TYPED)
def test_other_ways_to_write_moves(way):
    assert [game.moves for game in uttt.loads("".join(map(TYPED[way], GAMES)))] == [game.moves for game in GAMES]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("notation", "mark"), [("board-cell", "."), ("board-cell", ":"), ("row-col", ".")])
def test_moves_that_look_like_move_numbers(layout, notation, mark):
    text = "".join(LAYOUTS[layout]([re.sub("[-,]", mark, move) for move in spelled(game, notation)]) for game in GAMES)
    assert [game.moves for game in uttt.loads(text)] == [game.moves for game in GAMES]


def test_dots_stay_in_tags_comments_and_true_move_numbers():
    (game,) = uttt.loads("Round: 1.2\n5.5 {worth 0.3} 5.3 3.5 5.9\n")
    assert game.moves == ["e5", "f6", "h8", "f4"]
    assert '[Round "1.2"]' in str(game)
    assert "{worth 0.3}" in str(game)
    numbered = "".join(
        " ".join(f"{n}.{move}" for n, move in enumerate(spelled(game, "row-col"), 1)) + "\n" for game in GAMES
    )
    assert [game.moves for game in uttt.loads(numbered)] == [game.moves for game in GAMES]


@pytest.mark.parametrize("orient", ["columns", "split", "records", "index", "table"])
def test_a_frame_saved_as_json(orient):
    frame = pd.DataFrame({"player_x": "Ada", "moves": [game.moves for game in GAMES]})
    found = uttt.loads(frame.to_json(orient=orient))
    assert [(game.tags["X"], game.moves) for game in found] == [("Ada", game.moves) for game in GAMES]


@pytest.mark.parametrize("head", ["", '[X "Ada"]\n'])
def test_a_result_in_words(tmp_path, head):
    endings = {"X wins": "1-0", "o won!": "0-1", "Draw": "1/2-1/2", "(O wins)": "0-1", "1-0 X wins": "1-0"}
    found = uttt.loads("".join(f"{head}1. e5 d6 2. b8 {ending}\n\n" for ending in endings))
    assert [game.result for game in found] == list(endings.values())
    assert verdicts(tmp_path, f"{head}1. e5 d6 2. b8 1-0 O wins") == ["result-mismatch"]


def test_a_bracketed_number_can_still_be_a_variation():
    [game] = uttt.loads('[Notation "index"] 40 (41) 36 (37) 1-0')
    assert (game.moves, str(game).count("(")) == (["e5", "d6"], 2)


def test_text_in_braces_is_not_an_empty_game():
    with pytest.raises(uttt.ReadError, match="no games"):
        uttt.loads("{moves: e5 d6}")


@pytest.mark.parametrize(
    "shape",
    ["X: Ada\nO: Ed\nWinner: {}\n{}\n\n", "X: Ada, O: Ed\n{1}\nWinner: {0}\n", "X = Ada\nO = Ed\n\n{1}\n{0} wins\n\n"],
)
def test_labels_around_typed_games(shape):
    text = "".join(shape.format(winner, " ".join(game.moves[:20])) for winner, game in zip("XOX", GAMES, strict=True))
    assert [(game.tags["X"], game.tags["O"], game.result) for game in uttt.loads(text)] == [
        ("Ada", "Ed", result) for result in ("1-0", "0-1", "1-0")
    ]


@pytest.mark.parametrize("damage", ["{oops ", "( ", "} ", ") ", "lunch ", "1-0 ", '[X "a ', "\x07"])
@pytest.mark.parametrize("gap", ["\n", ""])
def test_damage_costs_one_game(tmp_path, damage, gap):
    texts = [str(game).replace("\n\n", "\n" + gap) for game in GAMES]
    texts[1], texts[2] = texts[1].replace("3. ", damage + "3. ", 1), texts[2].replace("3. ", "{fine} 3. ", 1)
    assert verdicts(tmp_path, gap.join(texts)) == [None, "syntax", None]


def test_a_repeated_tag_keeps_each_value():
    assert uttt.loads('[X "a"] [Note "one"] [Note ""] [Note "two"] [Note ""] 1. e5')[0].tags["Note"] == "one; two"


def test_games_with_only_tags_stay_apart(tmp_path):
    assert verdicts(tmp_path, '[X "a"]\n[O "b"]\n\n[X "c"]\n[O "d"]\n[X "e"]\n[O "f"]\n1. e5') == [None] * 3


def test_a_typo_on_its_own_line_is_not_taken_for_a_title(tmp_path):
    for place in (0, 5, -1):
        moves = list(GAMES[0].moves)
        moves[place] = "k4"
        assert verdicts(tmp_path, "\n".join(moves), "a.txt") == ["syntax"]


def test_an_ambiguous_date_is_kept_and_said():
    text = '[Date "01/02/2024"] 1. e5 *'
    with pytest.warns(uttt.ReadWarning, match="--dates"):
        assert uttt.loads(text)[0].tags["Date"] == "01/02/2024"
    assert uttt.loads(text, dates="mdy")[0].tags["Date"] == "2024.01.02"


@pytest.mark.parametrize("count", [40, 400])
def test_a_cut_off_archive_gives_the_whole_games_before_the_cut(cli, tmp_path, count):
    games = list(uttt.generate(count))
    data = gzip.compress("\n".join(map(str, games)).encode())
    result = cli("convert", saved(tmp_path, data[: len(data) * 4 // 5], "a.upgn.gz"), "--to", "upgn", code=2)
    found = uttt.loads(result.stdout)
    assert "cut off" in result.stderr
    assert len(found) > count // 2
    assert found == games[: len(found)]


@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\r\n\x1a\n" + bytes(99), b"Dear Ada,\nno games today.\n", b"PK\x03\x04junk", b"PAR1junk"]
)
def test_other_files_are_refused(cli, tmp_path, content):
    assert "games.upgn" in cli("validate", saved(tmp_path, content), code=2).stderr


def test_an_opendocument_spreadsheet_is_named(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "class.ods", "w") as archive:
        archive.writestr("content.xml", "<a/>")
    assert "saved as .xlsx" in cli("validate", "class.ods", code=2).stderr
