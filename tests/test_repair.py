import pytest
from support import random_game, random_moves, saved, verdicts

import uttt_notation as uttt
from uttt_notation.game.rules import STANDARD
from uttt_notation.game.state import State
from uttt_notation.notations.moves import GRID
from uttt_notation.repairs.move_edits import MOST_SLIPS, EditSearch, reversed_square

GAME = random_game(seed=1)
SLIPS = {
    "mistyped": lambda moves, at: [*moves[:at], moves[40], *moves[at + 1 :]],
    "missing": lambda moves, at: moves[:at] + moves[at + 1 :],
    "doubled": lambda moves, at: moves[: at + 1] + moves[at:],
    "swapped": lambda moves, at: [*moves[:at], moves[at + 1], moves[at], *moves[at + 2 :]],
    "reversed": lambda moves, at: [
        *moves[:at],
        GRID.square_names[reversed_square(GRID.parse(moves[at]))],
        *moves[at + 1 :],
    ],
    "unreadable": lambda moves, at: [*moves[:at], "k0", *moves[at + 1 :]],
}


def text_of(moves, result=GAME.result, tags=""):
    return f'[X "Ada"]\n{tags}\n{" ".join(moves)} {result}\n\n'


def best(tmp_path, text, **options):
    return uttt.repair(saved(tmp_path, text), **options)[1][0]


@pytest.mark.parametrize("kind", SLIPS)
def test_each_kind_of_slip(cli, kind):
    [row] = cli("repair", "-", "--json", input=text_of(SLIPS[kind](GAME.moves, 9)), code=1).rows
    assert row["repairs"][0]["moves"] == GAME.moves
    assert [(edit["kind"], edit["ply"]) for edit in row["repairs"][0]["edits"]] == [
        (kind.replace("unreadable", "mistyped"), 10 + (kind == "doubled"))
    ]


def test_three_slips(tmp_path):
    moves = SLIPS["missing"](SLIPS["swapped"](SLIPS["doubled"](GAME.moves, 30), 18), 5)
    found = best(tmp_path, text_of(moves))
    assert (found.game.moves, len(found.edits)) == (GAME.moves, 3)


def test_a_move_that_was_not_crossed_out(tmp_path):
    found = best(tmp_path, text_of([*GAME.moves[:9], GAME.moves[40], *GAME.moves[9:]]))
    assert (found.game.moves, found.edits) == (GAME.moves, (f"{GAME.moves[40]} is not part of the game at move 5 (O)",))


def test_a_third_slip_that_shows_only_in_an_unfinished_board(tmp_path):
    moves = SLIPS["doubled"](SLIPS["swapped"](GAME.moves[:-1], 18), 5)
    found = uttt.repair(saved(tmp_path, text_of(moves)))[1]
    assert GAME.moves in [repair.game.moves for repair in found]
    assert not any(repair.sure and repair.game.moves != GAME.moves for repair in found)


def test_a_slip_before_the_first_illegal_move(tmp_path):
    position = GAME.position(9)
    moves = list(GAME.moves)
    moves[9] = next(move for move in position.legal_moves if move != moves[9])
    assert uttt.validate(saved(tmp_path, text_of(moves))).ply[0] == 11
    assert best(tmp_path, text_of(moves)).game.moves == GAME.moves


def test_a_recursive_game(tmp_path):
    game = random_game("recursive", 1)
    assert (
        best(tmp_path, text_of(SLIPS["missing"](game.moves, 50), game.result), rules="recursive").game.moves
        == game.moves
    )


def test_pruning_never_hides_a_repair():
    for seed, (one, other) in enumerate([("missing", "swapped"), ("mistyped", "doubled"), ("reversed", "missing")] * 3):
        written = [GRID.parse(move) for move in SLIPS[one](SLIPS[other](random_moves(seed=seed), 40), 5 * seed)]
        pruned, full = (EditSearch(written, [""] * len(written), State(STANDARD), GRID, 10**7) for _ in range(2))
        full.needed = [[0] * 100] * (MOST_SLIPS + 1)
        assert sorted(pruned.candidates(2)) == sorted(full.candidates(2)) != []


def test_other_explanations_come_first(tmp_path):
    assert best(tmp_path, text_of(random_moves("open-boards", 1), "*")).game.rules == "open-boards"
    won = next(game for seed in range(20) if (game := random_game(seed=seed)).result == "1-0")
    found = best(tmp_path, text_of(won.moves, "0-1"))
    assert (found.edits, found.sure) == (("O started",), False)
    lost = next(game for seed in range(20) if (game := random_game(seed=seed)).result == "0-1")
    assert best(tmp_path, text_of(lost.moves, "1-0", '[First "X"]\n')).edits == ("the result is 0-1, not 1-0",)


def test_the_result_of_a_writer_that_always_says_1_0_is_mended(tmp_path):
    lost = [game for seed in range(20) if (game := random_game(seed=seed)).result == "0-1"]
    found = [best(tmp_path, text_of(game.moves, "1-0", '[Site "N/A"]\n')) for game in lost]
    assert {(repair.game.result, repair.sure) for repair in found} == {("0-1", True)}


def test_output_has_every_game_and_marks_what_was_done(cli, tmp_path):
    doubtful = text_of([*GAME.moves[:6], GAME.moves[0]], "*")
    text = (
        text_of(GAME.moves)
        + text_of(SLIPS["doubled"](GAME.moves, 9))
        + doubtful
        + text_of(["e5", "{oops"])
        + text_of(GAME.moves)
    )
    path = saved(tmp_path, text)
    cli("repair", path, "-o", "fixed.upgn", code=1)
    fixed = (tmp_path / "fixed.upgn").read_text()
    assert (fixed.count("{repaired: "), fixed.count("; not repaired: "), fixed.count("{oops")) == (1, 2, 1)
    assert verdicts(tmp_path, fixed, "again.upgn") == [None, None, "wrong-board", "syntax", None]
    assert "never overwritten" in cli("repair", path, "-o", path, code=2).stderr
    assert path.read_text() == text


def test_games_from_other_formats_are_copied_still_invalid(cli, tmp_path):
    source = saved(
        tmp_path,
        '{"moves": ["e5", "\\"] [X", "zz", "zz", "zz"], "X": "Ada"}\n{"moves": [\n{"moves": ["e5", "d6"]}\n',
        "a.jsonl",
    )
    cli("repair", source, "-o", "fixed.upgn", code=1)
    assert list(uttt.validate("fixed.upgn").valid) == [False, False, True]


def test_a_person_can_choose(cli, tmp_path):
    path = saved(tmp_path, text_of([*GAME.moves[:6], GAME.moves[0]], "*"))
    cli("repair", path, "-o", "fixed.upgn", "--interactive", input="9\n2\n", code=1)
    assert next(uttt.read("fixed.upgn")).moves == uttt.repair(path)[1][1].game.moves


def test_validate_helps_with_the_first_twenty(cli):
    assert (
        cli("validate", "-", input=text_of(SLIPS["doubled"](GAME.moves, 9)) * 25, code=1).stdout.count("written twice")
        == 20
    )
