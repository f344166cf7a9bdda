"""Tests of `repair`, which finds the recording errors that would explain an invalid game."""

import re
from pathlib import Path

import pytest
from support import error_codes, random_game, random_moves, write_file

import uttt_notation as uttt
from uttt_notation.game.rules import STANDARD
from uttt_notation.game.state import State
from uttt_notation.notations.moves import GRID
from uttt_notation.repairs.move_edits import MAX_EDITS, EditSearch, reversed_square

GAME = random_game(seed=1)

# Functions that make one kind of recording error in a list of moves, at an index.
RECORDING_ERRORS = {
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


def game_text(moves, result=GAME.result, tags=""):
    """Return the text of a game with these moves, which need not be legal."""
    return f'[X "Ada"]\n{tags}\n{" ".join(moves)} {result}\n\n'


def best_repair(tmp_path, text, **options):
    """Return the likeliest repair of the first game in the text."""
    return uttt.repair(write_file(tmp_path, text), **options)[1][0]


@pytest.mark.parametrize("kind", RECORDING_ERRORS)
def test_each_kind_of_recording_error_is_repaired(cli, kind):
    [row] = cli("repair", "-", "--json", input=game_text(RECORDING_ERRORS[kind](GAME.moves, 9)), code=1).rows
    assert row["repairs"][0]["moves"] == GAME.moves
    assert [(edit["kind"], edit["ply"]) for edit in row["repairs"][0]["edits"]] == [
        (kind.replace("unreadable", "mistyped"), 10 + (kind == "doubled"))
    ]


def test_three_recording_errors_are_repaired(tmp_path):
    moves = RECORDING_ERRORS["missing"](RECORDING_ERRORS["swapped"](RECORDING_ERRORS["doubled"](GAME.moves, 30), 18), 5)
    repair = best_repair(tmp_path, game_text(moves))
    assert (repair.game.moves, len(repair.edits)) == (GAME.moves, 3)


def test_an_extra_move_is_removed(tmp_path):
    repair = best_repair(tmp_path, game_text([*GAME.moves[:9], GAME.moves[40], *GAME.moves[9:]]))
    assert (repair.game.moves, repair.edits) == (
        GAME.moves,
        (f"{GAME.moves[40]} at move 5 (O) is not part of the game, and should be removed",),
    )


def test_a_missing_last_move_prevents_a_wrong_repair_from_being_sure(tmp_path):
    moves = RECORDING_ERRORS["doubled"](RECORDING_ERRORS["swapped"](GAME.moves[:-1], 18), 5)
    repairs = uttt.repair(write_file(tmp_path, game_text(moves)))[1]
    assert GAME.moves in [repair.game.moves for repair in repairs]
    assert not any(repair.sure and repair.game.moves != GAME.moves for repair in repairs)


def test_an_error_before_the_first_illegal_move_is_repaired(tmp_path):
    position = GAME.position(9)
    moves = list(GAME.moves)
    moves[9] = next(move for move in position.legal_moves if move != moves[9])
    assert uttt.validate(write_file(tmp_path, game_text(moves))).ply[0] == 11
    assert best_repair(tmp_path, game_text(moves)).game.moves == GAME.moves


def test_a_recursive_game_is_repaired(tmp_path):
    game = random_game("recursive", 1)
    assert (
        best_repair(
            tmp_path, game_text(RECORDING_ERRORS["missing"](game.moves, 50), game.result), rules="recursive"
        ).game.moves
        == game.moves
    )


@pytest.mark.slow
def test_pruning_never_hides_a_repair():
    for seed, (one, other) in enumerate([("missing", "swapped"), ("mistyped", "doubled"), ("reversed", "missing")] * 3):
        written = [
            GRID.parse(move)
            for move in RECORDING_ERRORS[one](RECORDING_ERRORS[other](random_moves(seed=seed), 40), 5 * seed)
        ]
        pruned, full = (EditSearch(written, [""] * len(written), State(STANDARD), GRID, 10**7) for _ in range(2))
        full._lower_bounds = [[0] * 100] * (MAX_EDITS + 1)
        assert sorted(pruned.candidates(2)) == sorted(full.candidates(2)) != []


def test_a_wrong_variant_starter_or_result_is_suggested_before_changed_moves(tmp_path):
    assert best_repair(tmp_path, game_text(random_moves("open-boards", 1), "*")).game.rules == "open-boards"
    won = next(game for seed in range(20) if (game := random_game(seed=seed)).result == "1-0")
    repair = best_repair(tmp_path, game_text(won.moves, "0-1"))
    assert (repair.edits, repair.sure) == (("O started",), False)
    lost = next(game for seed in range(20) if (game := random_game(seed=seed)).result == "0-1")
    assert best_repair(tmp_path, game_text(lost.moves, "1-0", '[First "X"]\n')).edits == ("the result is 0-1, not 1-0",)


def test_the_result_of_a_writer_that_always_says_1_0_is_repaired(tmp_path):
    lost = [game for seed in range(20) if (game := random_game(seed=seed)).result == "0-1"]
    repairs = [best_repair(tmp_path, game_text(game.moves, "1-0", '[Site "N/A"]\n')) for game in lost]
    assert {(repair.game.result, repair.sure) for repair in repairs} == {("0-1", True)}


def test_output_has_every_game_and_marks_what_was_done(cli, tmp_path):
    doubtful = game_text([*GAME.moves[:6], GAME.moves[0]], "*")
    text = (
        game_text(GAME.moves)
        + game_text(RECORDING_ERRORS["doubled"](GAME.moves, 9))
        + doubtful
        + game_text(["e5", "{oops"])
        + game_text(GAME.moves)
    )
    path = write_file(tmp_path, text)
    cli("repair", path, "-o", "fixed.upgn", code=1)
    fixed = (tmp_path / "fixed.upgn").read_text()
    assert (fixed.count("{repaired: "), fixed.count("; not repaired: "), fixed.count("{oops")) == (1, 2, 1)
    assert error_codes(tmp_path, fixed, "again.upgn") == [None, None, "wrong-board", "syntax", None]
    assert "never overwritten" in cli("repair", path, "-o", path, code=2).stderr
    assert path.read_text() == text


def test_games_from_other_formats_are_copied_still_invalid(cli, tmp_path):
    source = write_file(
        tmp_path,
        '{"moves": ["e5", "\\"] [X", "zz", "zz", "zz"], "X": "Ada"}\n{"moves": [\n{"moves": ["e5", "d6"]}\n',
        "a.jsonl",
    )
    cli("repair", source, "-o", "fixed.upgn", code=1)
    assert list(uttt.validate("fixed.upgn").valid) == [False, False, True]


def test_a_person_can_choose_a_repair_interactively(cli, tmp_path):
    path = write_file(tmp_path, game_text([*GAME.moves[:6], GAME.moves[0]], "*"))
    cli("repair", path, "-o", "fixed.upgn", "--interactive", input="9\nd5\n2\n", code=1)
    assert next(uttt.read("fixed.upgn")).moves == uttt.repair(path)[1][1].game.moves


def test_validate_suggests_repairs_for_only_the_first_twenty_games(cli):
    assert (
        cli("validate", "-", input=game_text(RECORDING_ERRORS["doubled"](GAME.moves, 9)) * 25, code=1).stdout.count(
            "written twice"
        )
        == 20
    )


def test_unrepaired_text_is_written_only_as_comments(cli, tmp_path):
    write_file(tmp_path, '{"moves": ["e5", "d6", "1-0 (", "} 1.", "* [", "a1"]}\n', "games.jsonl")
    cli("repair", "games.jsonl", "-o", "kept.upgn", code=1)
    lines = Path("kept.upgn").read_text().splitlines()
    assert [line for line in lines if line and line[0] not in ";["] == ["*"]
    assert not uttt.validate("kept.upgn").valid.any()


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "count"), [("shared-draws", 150), ("free-anywhere", 15)])
def test_legal_games_of_an_unnamed_variant_get_no_sure_repair_of_their_moves(tmp_path, rules, count):
    games = [uttt.Game(random_moves(rules, seed), rules=rules) for seed in range(count)]
    repairs_by_game = uttt.repair(
        write_file(tmp_path, "".join(re.sub(r"\[Variant.*\n", "", str(game)) for game in games))
    )
    assert len(repairs_by_game) > 1
    for number, repairs in repairs_by_game.items():
        assert rules in [repair.game.rules for repair in repairs]
        assert repairs[0].game.moves == games[number - 1].moves or not repairs[0].sure
