"""The command as a person or a script meets it."""

import os
import re
import select
import subprocess
import sys

import pytest
from support import LEAGUE, SAMPLES, UTTT, random_game, saved
from typer.testing import CliRunner
from uttt_notation.cli.main import COMMANDS, build

import uttt_notation as uttt

NAMES = [name for commands in COMMANDS.values() for name in commands]


def test_an_error_reads_like_a_compilers(cli):
    moves = random_game(seed=1).moves
    text = f'[X "Ada"]\n\n1. {moves[0]} {moves[1]} 2. {moves[1]} {" ".join(moves[2:])}\n'
    headline, line, caret, hint, summary = cli("validate", "-", input=text, code=1).stdout.splitlines()
    assert headline.startswith(f"<stdin>:3:13: game 1, move 2 (X): {moves[1]} is in the")
    assert line[caret.index("^") :].startswith(f"{moves[1]} {moves[2]}")
    assert hint == f"   help: {moves[1]} is written twice at move 2 (X); the whole game is then legal"
    assert summary == "<stdin>: 1 game, 0 valid, 1 invalid (upgn, grid notation, standard rules)"


def test_the_summary_suggests_first_board(cli):
    game = random_game("first-board")
    assert "--rules first-board" in cli("validate", "-", input=f"{' '.join(game.moves)} {game.result}").stdout


@pytest.mark.parametrize(
    ("action", "kept"), [("skip", []), ("truncate", [(["e5"], "*")]), ("forfeit", [(["e5"], "1-0")])]
)
def test_on_illegal(cli, action, kept):
    result = cli("convert", "-", "--to", "upgn", "--on-illegal", action, input="1. e5 a1 0-1\n1. a1 *", code=1)
    assert [(game.moves, game.result) for game in uttt.loads(result.stdout)] == [*kept, (["a1"], "*")]
    assert "game 1, move 1 (O)" in result.stderr


def test_the_library_gives_the_games_before_a_bad_one_and_then_raises(tmp_path):
    games = uttt.read(saved(tmp_path, "1. a1 *\n1. e5 a1 *\n1. a1 *"))
    assert next(games).moves == ["a1"]
    with pytest.raises(uttt.InvalidGame, match=r"games.upgn:2:7: game 2"):
        next(games)


@pytest.mark.parametrize(
    "words",
    [
        ["validate", "absent.upgn"],
        ["validate", LEAGUE, "--rules", "gravity"],
        ["validate", LEAGUE, "--from", "chess"],
        ["validate", LEAGUE, "--tag", "X"],
        ["convert", LEAGUE],
        ["convert", LEAGUE, "--to", "xlsx"],
        ["convert", LEAGUE, "-o", "no/folder.upgn"],
        ["replay", LEAGUE, "--game", 601],
        ["replay", LEAGUE, "--ply", 99],
        ["replay", LEAGUE, "-o", "game.doc"],
        ["stats", LEAGUE, "--table", "nothing"],
        ["select", LEAGUE, "--result", "win"],
        ["compare", LEAGUE],
        ["position", "9/9"],
    ],
)
def test_what_cannot_run_exits_2_with_a_cause(cli, words):
    assert cli(*words, code=2).stderr.startswith("error: ")


@pytest.mark.parametrize("name", NAMES)
def test_help_has_an_example(cli, name):
    assert name == "formats" or cli(name, "--help").stdout.count(f"uttt {name} ") >= 2


def test_replay(cli):
    [row] = cli("replay", "-", "--ply", 2, "--json", input="1. e5 d6 2. b8").rows
    assert row == {
        "position": "9/9/9/3O5/4X4/9/9/9/9 X 7",
        "turn": "X",
        "legal": ["a9", "b9", "c9", "a8", "b8", "c8", "a7", "b7", "c7"],
        "result": "*",
        "score": {"x": 0, "o": 0},
    }
    assert " 6 | .  .  . |[O] .  . |" in cli("replay", "-", input="1. e5 d6").stdout
    assert "tiny board" in cli("replay", SAMPLES / "variants/recursive.upgn", "--ply", 5).stdout


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.gif", b"GIF8"), ("a.html", b"<!doctype")]
)
def test_pictures(cli, tmp_path, name, start):
    cli("replay", "-", "-o", name, input="1. e5 d6")
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("flags", [[], ["--paper", "letter", "--notation", "words", "--rules", "lose-turn"]])
def test_score_sheets(cli, tmp_path, flags):
    cli("sheet", "-o", "sheet.pdf", *flags)
    assert (b"/MediaBox [ 0 0 612" in (tmp_path / "sheet.pdf").read_bytes()) == bool(flags)


def test_games_and_positions_draw_themselves_in_a_notebook():
    game = random_game()
    assert game.position(9)._repr_svg_().startswith("<svg")
    assert game._repr_html_().startswith("<iframe")
    assert uttt.figure([game], "x-squares")._repr_png_().startswith(b"\x89PNG")


def test_quiet_under_head():
    done = subprocess.run(
        f"'{UTTT}' convert '{LEAGUE}' --to positions | head -1", shell=True, capture_output=True, check=True
    )
    assert b"rror" not in done.stderr
    assert done.stdout.count(b"\n") == 1


def on_a_terminal(words, keys=(), **environment):
    """Everything printed, with each key typed once the screen has been drawn again."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    env = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm", **environment}
    shown, keys = b"", list(keys)
    with subprocess.Popen([UTTT, *map(str, words)], stdin=theirs, stdout=theirs, stderr=theirs, env=env) as process:
        typed = 0
        while (ready := select.select([ours], [], [], 0.3)[0]) or process.poll() is None:
            if ready:
                shown += os.read(ours, 1 << 16)
            elif typed < min(len(keys), shown.count(b"q: quit")):
                os.write(ours, keys[typed])
                typed += 1
    os.close(ours), os.close(theirs)
    return shown.decode()


def test_arrow_keys_step_through_a_game():
    shown = on_a_terminal(["replay", SAMPLES / "annotated.upgn"], [b"\x1b[A", b"\x1b[C", b"\x1b[C", b"\x1b[D", b"q"])
    assert [line.split()[1] for line in shown.splitlines() if line.startswith("Ply ")][1:] == ["0", "1", "2", "1"]


def test_colour_only_on_a_terminal_and_never_under_no_color():
    words = ["validate", SAMPLES / "faulty/slips.upgn"]
    assert "\x1b[31m" in on_a_terminal(words)
    assert "\x1b[" not in on_a_terminal(words, NO_COLOR="1")


def test_validate_loads_no_heavy_library():
    code = "import sys, atexit; atexit.register(lambda: print(*sys.modules))\n"
    code += "from uttt_notation.cli.main import run; run()"
    loaded = subprocess.run(
        [sys.executable, "-c", code, "validate", LEAGUE], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "uttt_notation.kernel.reading" in loaded
    assert not {"lark", "pandas", "matplotlib", "scipy"} & set(loaded)


@pytest.mark.parametrize("name", [None, *NAMES])
def test_help_shows_no_python_types(name):
    shown = CliRunner().invoke(build(name), [name, "--help"] if name else ["--help"]).stdout
    assert "--help" in shown
    assert re.findall(r"<[\w\[\], |]+>|\{files\}", shown) == []


@pytest.mark.parametrize(("words", "closed"), [("validate -", "<&-"), (f"convert '{LEAGUE}' --to text", ">&-")])
def test_a_closed_stream_is_no_bug(words, closed):
    done = subprocess.run(f"'{UTTT}' {words} {closed}", shell=True, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith("error: ")
    assert "bug" not in done.stderr


def test_notes_to_a_closed_stream_are_dropped():
    done = subprocess.run(f"'{UTTT}' convert '{LEAGUE}' --to text 2>&-", shell=True, capture_output=True, check=True)
    assert done.stdout.count(b"\n") == 600


NOT_UTF_8 = os.fsdecode(b"caf\xe9")


@pytest.mark.parametrize(
    "words",
    [["select", "--tag"], ["stats", "--player"], ["stats", "--by"], ["stats", "--where"], ["report", "--title"]],
)
def test_an_argument_that_is_not_utf_8_is_named(cli, words):
    assert "is not UTF-8" in cli(*words, f"Site={NOT_UTF_8}", LEAGUE, code=2).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' file names are always text")
def test_file_names_need_not_be_utf_8(cli, tmp_path):
    path = saved(tmp_path, str(random_game()), f"{NOT_UTF_8}.upgn")
    cli("convert", path, "-o", f"{NOT_UTF_8}.parquet", "--tags-from-path", "{Site}")
    assert next(uttt.read(f"{NOT_UTF_8}.parquet")).tags["Site"] == "caf\ufffd"


def test_a_pattern_is_not_expanded_to_file_names_on_windows(tmp_path):
    saved(tmp_path, "", "search-notes.txt")
    code = "import os; from uttt_notation.cli.main import run; import uttt_notation.api.running, typer.core\n"
    code += "typer.core.os = type('os', (), {**vars(os), 'name': 'nt'}); run()"
    words = [sys.executable, "-c", code, "select", LEAGUE, "--player", "search*", "--to", "text"]
    assert subprocess.run(words, capture_output=True, cwd=tmp_path, check=True).stdout.count(b"\n") == 600


def test_a_narrow_encoding_keeps_the_signs():
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    shown = subprocess.run([UTTT, "ratings", LEAGUE], capture_output=True, env=env, check=True).stdout
    assert re.search(rb"random +[\d. ]+ -\d", shown)
    assert b"?" not in shown
