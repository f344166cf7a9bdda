"""Tests that the board's JavaScript agrees with the Python library on rules, text and reviews."""

import json

import pytest
from support import ALL_RULES, SAMPLES, random_game

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.notations.moves import NOTATIONS


def rewrite_in_browser(run_script, text):
    """Read the text with the board's scripts and write it as UPGN. Return that, or the error message."""
    script = """text => {
        try {
            return scripts.readGames(text).map(scripts.formatUpgn).join("");
        } catch (error) {
            return error.message;
        }
    }"""
    return run_script(script, text)


@pytest.mark.slow
def test_positions_match_the_library_under_every_rule_set(run_script):
    games = [
        random_game(rules, seed) for seed, rules in enumerate(ALL_RULES) if "recursive" not in rules or not seed % 16
    ]
    script = """texts => JSON.stringify(texts.map((text) => scripts.readGames(text)[0].mainLine.map(
        ({position}) => [position.turn, position.result, position.legalMoves])))"""
    for game, positions in zip(games, json.loads(run_script(script, [game.upgn() for game in games])), strict=True):
        assert positions == [
            [state.turn, state.result, state.legal_moves()] for state in game_to_tree(game).positions()
        ], game.rules


@pytest.mark.parametrize("notation", NOTATIONS)
def test_what_the_library_writes_is_written_again_byte_for_byte(run_script, notation):
    paths = [SAMPLES / "annotated.upgn", SAMPLES / "club.upgn", *sorted((SAMPLES / "variants").glob("*.upgn"))]
    games = [next(uttt.read(path)) for path in paths] + [uttt.Game("{a} e5 $14 ; b}\n d6 ({c} f6 h8 (g9)) b8")]
    text = "".join(game.upgn(notation) + "\n" for game in games)
    assert rewrite_in_browser(run_script, text) == text


@pytest.mark.parametrize(
    "text",
    [
        "e5 d6 b8",
        "1. E5 D6\r\n2. B8\r\n",
        "\ufeff1.\u00a0e5 1… d6 2. b8",
        "5–5, 5–1, 1–5",
        "e5d6b8",
        '[Event "The "big" one"]\n[X "0-1"]\n[Result "0-1"]\ne5 d6 b8',
        "(4, 4) (3, 3) (1, 1)",
        "e5; d6; b8",
        "e5; d6; b8\n",
        "e5; d6;\nb8",
        "1. e5 ; a good start\nd6 b8",
        "Ann: e5 d6 b8 😀",
        '[White “Ada”] [Date "2026-03-14"]\ne5 d6 b8 *',
    ],
)
def test_text_as_people_type_it_is_read(run_script, text, cli, tmp_path):
    (tmp_path / "pasted.upgn").write_text(rewrite_in_browser(run_script, text), "utf-8")
    cli("validate", "--strict", "pasted.upgn")
    assert [game.moves for game in uttt.read("pasted.upgn")] == [["e5", "d6", "b8"]]


@pytest.mark.parametrize("variant", ["From Position", "Standard UTTT"])
def test_words_that_name_no_variant_are_passed_over(run_script, variant):
    [game] = uttt.loads(rewrite_in_browser(run_script, f'[Variant "{variant}"]\n\n1. e5 d6 *'))
    assert (game.rules, game.moves) == ("standard", ["e5", "d6"])


def test_bare_games_may_take_one_line_or_one_paragraph_each(run_script):
    games = [random_game("standard", seed) for seed in range(3)]
    for separator in ("\n", "\n\n"):
        assert (
            uttt.loads(rewrite_in_browser(run_script, separator.join(" ".join(game.moves) for game in games))) == games
        )


def test_an_illegal_game_on_two_lines_is_refused_as_the_library_refuses_it(run_script):
    # Each line is a legal game. The second goes on where the first stops, but uses e5 again.
    text = "e5 d6 b8 e4 e2\nf5 h5 e5 f4 i1 g3 a9 b9"
    with pytest.raises(uttt.UtttError, match="e5 already has a mark"):
        uttt.loads(text)
    assert rewrite_in_browser(run_script, text) == "Line 2, column 7: move 4 (O): e5 already has a mark."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("e5 d6 zz9", "Line 1, column 7: “zz9” is not a move in grid notation."),
        ("e5 {é} e5", "Line 1, column 8: move 1 (O): e5 already has a mark."),
        ('[X "a"]\n\ne5 {open\nd6', "Line 3, column 4: this comment is never closed with }."),
        ("e5 d6 (f6 h8", "Line 1, column 7: this variation must follow a move, and be closed with )."),
        ("e5 d6)", "Line 1, column 6: this ) closes no variation."),
        (
            "e5 --",
            "Line 1, column 4: move 1 (O): -- is a lost turn, but turns are lost only under the lose-turn variant.",
        ),
        ('[X "a"]\ne5 *\n\n[First "b"]\ne5', "Line 4: First must be X or O, not 'b'."),
        ('[Result "1-0"]\ne5 0-1', "Line 1: the record gives two results, 1-0 and 0-1."),
        ('[First "X"] [First "O"] e5', "Line 1: First is given twice, with different values."),
        ('[FEN "XXX"]', "Line 1: this position is not valid UFEN, or cannot arise under standard rules."),
        (" \n", "There are no moves or tags in this text."),
    ],
)
def test_bad_text_gets_its_cause_and_location(run_script, text, message):
    assert rewrite_in_browser(run_script, text) == message


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "imposed_plies"), [("most-boards", 6), ("lose-turn", 0)])
def test_a_review_matches_the_library_byte_for_byte(run_script, rules, imposed_plies):
    [game] = uttt.generate(1, seed=4, rules=rules, players=[30])
    game = game.with_tags(Opening=" ".join(game.moves[:imposed_plies]) or "none")
    script = """text => {
        const [game] = scripts.readGames(text);
        const steps = scripts.reviewGame(engine, game.root.position, scripts.reviewOptions(game));
        let step = steps.next();
        while (!step.done) step = steps.next();
        scripts.annotateGame(game, step.value);
        return scripts.formatUpgn(game);
    }"""
    earlier = uttt.analyse(game, nodes=1000, simulations=10)
    assert run_script(script, earlier.upgn()) == uttt.analyse(game).upgn() + "\n"
