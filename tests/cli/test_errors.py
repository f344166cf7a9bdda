"""Tests of how the command reports invalid games and bad arguments, and of its exit codes."""

import pytest
from support import LEAGUE, random_game

import uttt_notation as uttt


def test_an_error_shows_its_location_a_caret_and_a_hint(cli):
    moves = random_game(seed=1).moves
    text = f'[X "Ada"]\n\n1. {moves[0]} {moves[1]} 2. {moves[1]} {" ".join(moves[2:])}\n'
    headline, line, caret, hint, summary = cli("validate", "-", input=text, code=1).stdout.splitlines()
    assert headline.startswith(f"<stdin>:3:13: game 1, move 2 (X): {moves[1]} is in the")
    assert line[caret.index("^") :].startswith(f"{moves[1]} {moves[2]}")
    assert hint == f"   help: {moves[1]} is written twice at move 2 (X); the whole game is then legal"
    assert summary == "<stdin>: 1 game, 0 valid, 1 invalid (upgn, grid notation, standard rules)"


def test_the_summary_suggests_the_first_board_variant(cli):
    game = random_game("first-board")
    assert "--rules first-board" in cli("validate", "-", input=f"{' '.join(game.moves)} {game.result}").stdout


@pytest.mark.parametrize(
    ("action", "kept"), [("skip", []), ("truncate", [(["e5"], "*")]), ("forfeit", [(["e5"], "1-0")])]
)
def test_on_illegal_skips_truncates_or_forfeits_a_game(cli, action, kept):
    result = cli("convert", "-", "--to", "upgn", "--on-illegal", action, input="1. e5 a1 0-1\n1. a1 *", code=1)
    assert [(game.moves, game.result) for game in uttt.loads(result.stdout)] == [*kept, (["a1"], "*")]
    assert "game 1, move 1 (O)" in result.stderr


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
def test_a_command_that_cannot_run_exits_with_2_and_gives_the_cause(cli, words):
    assert cli(*words, code=2).stderr.startswith("error: ")
