"""Does each of the board's five jobs from start to finish on a small phone, by touch and by keyboard."""

import re

import pytest
from helpers.board_page import KeyboardBoard, TouchBoard
from support import LEAGUE, SAMPLES

import uttt_notation as uttt

pytestmark = pytest.mark.slow
PHONE = {"width": 360, "height": 640}


@pytest.fixture(params=[TouchBoard, KeyboardBoard])
def open_on_phone(request, browser, tmp_path, monkeypatch):
    """A function that opens a board with these games on a phone."""
    monkeypatch.chdir(tmp_path)
    errors = []
    with browser.new_page(viewport=PHONE, has_touch=True) as page:
        page.on("pageerror", lambda error: errors.append(str(error)))

        def open_board(games=None):
            uttt.board(games, path := tmp_path / "board.html")
            page.goto(path.as_uri())
            page.wait_for_selector(".is-ready")
            return request.param(page)

        yield open_board
    assert errors == []


def assert_nothing_scrolls(board, selector="html, .side-column"):
    script = "all => all.map(box => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight])"
    assert {size for sizes in board.page.locator(selector).evaluate_all(script) for size in sizes} == {0}


def test_record(open_on_phone):
    board = open_on_phone()
    board.tap("e5", "d6", "b8")
    board.press("Back")
    board.press("Back")
    board.tap("f6")
    assert board.text("message").startswith("The game was corrected.")
    assert_nothing_scrolls(board)
    board.tap("h8")
    board.name_player("X", "Ada")
    board.name_player("O", "Ben")
    assert board.page.locator(".squares .best").count() == 0
    assert not board.part("evaluation-bar").is_visible()
    board.resign("O")
    path = board.download()
    assert [game.moves for game in uttt.read(path)] == [["e5", "f6", "h8"]]
    assert uttt.standings(path).set_index("player").points.to_dict() == {"Ada": 1, "Ben": 0}
    assert_nothing_scrolls(board)


def test_play(open_on_phone):
    board = open_on_phone()
    puzzle = next(puzzle for game in uttt.read(LEAGUE) if (puzzle := last_chance_to_win(game)))
    position, losing_move = puzzle
    board.paste(position.text())
    board.tab("Play")
    board.page.get_by_label("Level").select_option("4")
    assert_nothing_scrolls(board)
    board.press("Play from here")
    board.tap(losing_move)
    board.wait_for("message", f"{losing_move} was a serious mistake.")
    assert_nothing_scrolls(board)
    board.press("Take it back")
    assert board.squares("playable") == sorted(position.legal_moves)
    board.press("Hint")
    board.wait_for("message", "Try ")
    board.tap(re.fullmatch(r"Try (\w+)\.", board.text("message"))[1])
    board.press("Rematch")
    assert (board.text("player-X"), board.text("player-O")) == ("XEngine level 4", "OMe")
    board.reload()
    assert board.part("level").input_value() == "4"


def last_chance_to_win(game):
    """Return the position before X's winning move, and a move that loses there. Return None if there is none."""
    if game.result != "1-0":
        return None
    position = game.position(len(game.moves) - 1)
    losing_moves = [move for move, evaluation in uttt.evaluate(position).moves.items() if evaluation.value == "0-1"]
    return (position, losing_moves[0]) if losing_moves else None


def test_review(open_on_phone):
    board = open_on_phone(SAMPLES / "annotated.upgn")
    turning = uttt.table(SAMPLES / "annotated.upgn", "mistakes").query("turning_point").iloc[0]
    board.press("Moves")
    board.press("Show it")
    board.wait_for("punishing-move", "Punishment: ")
    assert (board.squares("last move"), board.text("better-move")) == ([turning.move], f"Better: {turning.better}")
    assert board.page.locator(".diagram :is(.better-move, .punishing-move)").count() == 2
    assert_nothing_scrolls(board)
    board.press("Next mistake")
    assert board.squares("last move") != [turning.move]


def test_practise(open_on_phone):
    candidates = (uttt.puzzle(game, nodes=20_000, win_in=2) for game in uttt.generate(30, seed=2))
    puzzles = [puzzle for puzzle in candidates if puzzle][:2]
    board, moves = open_on_phone(puzzles), puzzles[0].moves
    board.wait_for("activity-card", "to play and win in 2 moves")
    board.tap(next(move for move in board.squares("playable") if move != moves[0]))
    board.wait_for("activity-card", "does not force a win")
    board.tap(moves[0])
    board.wait_for("activity-card", f"Your opponent replies {moves[1]}")
    board.tap(moves[2])
    board.wait_for("activity-card", "Solved! This ")
    assert_nothing_scrolls(board)
    board.press("Next puzzle")
    assert board.text("activity-card").startswith("Puzzle 2 of 2. You have solved 1.")
    assert board.squares("playable") == sorted(puzzles[1].position(0).legal_moves)
    board.press("Answer")
    assert board.squares("last move") == puzzles[1].moves[:1]
    board.press("Next puzzle")
    assert board.squares("playable") == sorted(puzzles[1].position(0).legal_moves)


def test_explore(open_on_phone):
    board = open_on_phone([uttt.Game("a9 b8 e5", result="1-0", tags={"X": "Ada", "O": "Ben"}), uttt.Game("e5")])
    board.tab("Explore")
    board.tap("i9", "h8")
    assert board.explorer_counts() == [["e5", 1]]
    board.activate(board.part("explorer-games").get_by_role("button"))
    assert (board.squares("X"), board.squares("O"), board.text("player-X")) == (["i9"], ["h8"], "XAda")
    assert_nothing_scrolls(board, "html")
    assert board.page.evaluate("Object.keys(localStorage).filter((key) => key.includes('/game/'))") == []


@pytest.mark.parametrize("name", ["Al", "Alexandra Richardson"])
@pytest.mark.parametrize("sentence_count", [2, 3, 5])
def test_the_longest_reasons_fit_the_phone(open_on_phone, name, sentence_count):
    """These are the longest sentences of kernel/src/error_reasons.c. The line that names the rules takes room too."""
    sentences = [
        "Estimated inaccuracy, and the turning point.",
        f"b8 sends {name} to the middle-centre board, where {name} can take that board, "
        f"which gives {name} two boards in the falling diagonal.",
        f"Instead, b9 sends {name} to the bottom-centre board, where {name} can take a different board instead.",
        f"After b8, {name} can force a win.",
        "One line starts e6 f7 g3 a8 a6 b9.",
    ]
    reason = " ".join(["[%error inaccuracy,gave-key-board,turning]", *sentences[:sentence_count]])
    summary = "{[%accuracy 50,60] Accuracy: X 50%, O 60%.}"
    movetext = (
        f"{summary} e5 d6 b8?! {{[%eval -0.90] estimated}} {{{reason}}} ({{better}} b9 {{[%eval 0.10] estimated}}) e4"
    )
    board = open_on_phone([uttt.Game(movetext, rules="most-boards", tags={"O": name})])
    board.tab("Review")
    board.press("Next mistake")
    assert board.text("move-comment").endswith(sentences[sentence_count - 1])
    assert_nothing_scrolls(board)


def test_the_buttons_of_a_finished_exercise_stay_on_one_row(open_on_phone):
    board = open_on_phone([uttt.Game("e5 d6 b8? ({better} b9 {[%eval 0.10] estimated}) e4")])
    board.tab("Practise")
    board.press("Answer")
    buttons = board.part("activity-card").get_by_role("button").all()
    assert (len(buttons), len({button.bounding_box()["y"] for button in buttons})) == (2, 1)


def test_the_buttons_fit_the_phone_when_a_game_has_marked_errors_but_no_review(open_on_phone):
    board = open_on_phone([uttt.Game("e5 d6 b8? ({better} b9 {[%eval 0.10] estimated}) e4")])
    board.tab("Review")
    board.press("Next mistake")
    assert board.part("review").is_visible()
    assert_nothing_scrolls(board)
