"""Tests the books that a bot can use, by looking moves up in them as a bot would."""

import json
import random

import pytest
from support import LEAGUE

import uttt_notation as uttt
from uttt_notation.game.rules import parse_rules
from uttt_notation.game.squares import row_column
from uttt_notation.game.state import State
from uttt_notation.notations.moves import GRID

DIGITS = ["{}{}".format(*row_column(square)) for square in range(81)]


@pytest.mark.parametrize("rules", ["most-boards", "corner-start lose-turn"])
def test_the_engines_compact_book_answers_any_opponent_from_either_side(cli, rules):
    flags = "--depth", 5, "--evaluations", 100, "--compact", "--to-notation", "row-col"
    book = json.loads(cli("book", "--engine", "--rules", rules, *flags).stdout)
    rng = random.Random(0)
    for game in range(200):
        state, history = State(parse_rules(rules)), ""
        for _ in range(5):
            if state.turn == game % 2:
                square = DIGITS.index(book.split(f" {history}=")[1][:2])
                assert square in state.legal_moves()
            else:
                square = rng.choice(state.legal_moves())
            state, history = state.play(square), history + DIGITS[square]


def test_the_engines_book_follows_the_theory(cli):
    rows = [json.loads(line) for line in cli("book", "--engine", "--depth", 2, "--json").stdout.splitlines()]
    theory = uttt.explore(uttt.Game("e5 d6"), "")
    assert (rows[0]["move"], rows[0]["eval"], len(rows)) == ("e5", theory["eval"][0], 1 + 15)


def test_mirror_images_are_spelled_out_with_their_own_positions():
    book = uttt.book(
        [uttt.Game("b9 d9", result="1-0"), uttt.Game("e5 e6", result="0-1")], 2, min_games=1, symmetries=True
    )
    assert book.groupby("ply").size().tolist() == [8 + 1, 8 + 4]
    for row in book.itertuples():
        assert uttt.Game(f"{row.line} {row.move}").position(row.ply - 1).text() == row.position


def test_a_compact_book_of_games_prefers_a_tried_move_to_a_lucky_one(cli):
    results = {"e5": ["1-0"] * 70 + ["0-1"] * 30, "a9": ["1-0"] * 2}
    uttt.write([uttt.Game(move, result=result) for move in results for result in results[move]], "games.upgn")
    assert cli("book", "games.upgn", "--min-games", 1, "--compact").stdout == '" =e5"\n'


def test_a_book_can_be_written_in_any_notation(cli):
    grid, index = (
        cli("book", LEAGUE, "--json", *flags).stdout.splitlines() for flags in ([], ["--to-notation", "index"])
    )
    assert [GRID.square_names[int(json.loads(row)["move"])] for row in index] == [
        json.loads(row)["move"] for row in grid
    ]


def test_imposed_moves_are_not_in_the_book_but_later_ones_are():
    games = [uttt.Game("e5 d6 b8", tags={"Opening": "e5 d6"})] * 3 + [uttt.Game("e5")]
    with pytest.warns(uttt.ReadWarning):
        book = uttt.book(games, min_games=1)
    assert book[["ply", "games"]].values.tolist() == [[1, 1], [3, 3]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either files of games or --engine"),
        (["--engine", "--depth", 11], "at most 10 plies"),
        (["--engine", "--depth", 1, "--compact", "--to-notation", "compass"], "moves of one length"),
        (["--engine", "--rules", "recursive"], "recursive"),
    ],
)
def test_a_book_that_cannot_be_made_is_refused(cli, arguments, message):
    assert message in cli("book", *arguments, code=2).stderr
