"""`analyse`: its values, judgements and sentences, its puzzles, and the tables made from it."""

import random
import re
from functools import cache

import pytest
from support import SAMPLES, SOME_RULES, minimax, random_game

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.engine.error_reasons import ErrorContext, explain_error
from uttt_notation.game.squares import BOARD_NAMES, LINE_MASKS, LINE_NAMES
from uttt_notation.records.review_comments import ERROR_KINDS

SMALL = {"nodes": 30_000, "simulations": 200}
SMALL_FLAGS = "--nodes", 30_000, "--simulations", 100
RESULTS = ["", "1-0", "0-1", "1/2-1/2"]


@pytest.mark.parametrize("rules", ["standard", "lose-turn most-boards", "open-boards"])
def test_analysis_is_true_repeatable_and_keeps_the_users_notes(rules):
    games = (random_game(rules, seed) for seed in range(4, 99))
    moves = next(game for game in games if game_to_tree(game).positions()[-3].playable_count() <= 11).moves
    game = uttt.Game(f"{moves[0]}! {{mine}} ({moves[0]}) {' '.join(moves[1:])}", rules=rules)
    analysed = uttt.analyse(game, **SMALL)
    assert analysed == uttt.analyse(game, **SMALL) == uttt.analyse(analysed, **SMALL) == uttt.loads(str(analysed))[0]
    assert (analysed.moves, analysed.comments[1][0]) == (moves, "mine")
    assert re.fullmatch(r"\[%eval -?0\.\d\d\] estimated", analysed.comments[1][1])
    assert "proved" in analysed.comments[len(moves) - 4][0]  # the last plies alone can be proved with no solver
    states = game_to_tree(game).positions()
    for ply, move in enumerate((move for move in game_to_tree(analysed).main.moves if move.square >= 0), 1):
        if states[ply - 1].playable_count() <= 11:
            before, after = minimax(states[ply - 1]), minimax(states[ply])
            assert move.comments[0] == f"[%eval {RESULTS[after]}] proved"
            assert move.glyphs == ([] if before == after else [2] if after == 3 else [4])
            better = [minimax(states[ply - 1].play(line.squares[0])) for line in move.variations]
            assert better == [before] * (before != after)


@cache
def club_games():
    return list(uttt.generate(12, seed=3, players=["random", 60]))


@pytest.fixture
def reviewed(cli):
    uttt.write(club_games(), "games.upgn")
    return cli("analyse", "games.upgn", *SMALL_FLAGS, "--json", "-o", "out.upgn").rows


def errors_in(rows):
    return [(row["game"], ply, each) for row in rows for ply, each in enumerate(row["plies"], 1) if each["why"]]


def test_the_json_and_the_thrown_wins_agree(reviewed):
    thrown = sum(
        before["value"] == ("0-1", "1-0")[ply % 2] and after["value"] not in (None, before["value"])
        for row in reviewed
        for ply, (before, after) in enumerate(zip(row["plies"], row["plies"][1:], strict=False))
    )
    assert uttt.table("out.upgn", "thrown-wins").thrown_wins.sum() == thrown > 0


def test_the_mistakes_table_has_each_error_of_the_json(reviewed):
    table = uttt.table("out.upgn", "mistakes")
    columns = ["game", "ply", "move", "better", "judgement", "kind", "why", "eval_after"]
    assert table[columns].to_numpy().tolist() == [
        [game, ply, each["move"], each["best"], each["judgement"], each["kind"] or "none", each["why"], each["eval"]]
        for game, ply, each in errors_in(reviewed)
    ]
    assert {"inaccuracy", "mistake", "blunder"} == set(table.judgement)
    for row in table.itertuples():
        game = club_games()[row.game - 1]
        assert (row.position, row.player) == (game.position(row.ply - 1).text(), game.tags[row.side])


def test_the_weaker_player_is_less_accurate_and_the_report_says_what_they_get_wrong(reviewed, cli, tmp_path):
    table = uttt.table("out.upgn", "accuracy").set_index("player")
    assert table.accuracy["random"] + 10 < table.accuracy["search-60"]
    mistakes = uttt.table("out.upgn", "mistakes").query("player == 'random' and kind != 'none'")
    assert table.times["random"] == mistakes.kind.value_counts()[table.commonest["random"]]
    assert table.times["random"] == mistakes.kind.value_counts().max()
    cli("report", "out.upgn", "-o", "report.html")
    assert f"the commonest error is {ERROR_KINDS[table.commonest['random']]}" in (tmp_path / "report.html").read_text()


def test_a_decisive_game_has_the_losers_error_as_its_turning_point_or_says_that_none_was_found(reviewed):
    for row, game in zip(reviewed, uttt.read("out.upgn"), strict=True):
        if row["turning_ply"]:
            assert game.result == ("1-0", "0-1")[row["turning_ply"] % 2]
            assert "and the turning point" in game.comments[row["turning_ply"]][-1]
        elif game.result != "1/2-1/2":
            assert "No turning point was found" in game.comments[0][-1]
    assert sum(bool(row["turning_ply"]) for row in reviewed) >= 9
    resigned = uttt.analyse(uttt.Game("e5 d6 1-0", tags={"Termination": "resignation"}), **SMALL)
    assert "No turning point was found" in resigned.comments[0][-1]


def test_an_error_says_whether_it_is_proved_or_estimated(reviewed):
    games, seen = list(uttt.read("out.upgn")), set()
    for game, ply, each in errors_in(reviewed):
        is_proved = each["value"] and reviewed[game - 1]["plies"][ply - 2]["value"]
        words = f"{'Proved' if is_proved else 'Estimated'} {each['judgement']}"
        assert words in games[game - 1].comments[ply][-1]
        seen.add(words)
    assert {"Proved blunder", "Estimated blunder", "Estimated mistake"} <= seen


def test_the_move_at_the_edge_of_the_proof_is_marked():
    """With few nodes, the proof ends just after a move that a longer one shows to lose."""
    marked = []
    for game in uttt.generate(30, seed=5, players=[300]):
        long_proof = uttt.analyse(game, nodes=300_000, simulations=1)
        blunders = [ply for ply, texts in long_proof.comments.items() if "Proved blunder" in texts[-1]]
        short_proof = uttt.analyse(game, nodes=0, simulations=500)
        marked += ["[%error" in short_proof.comments[ply][-1] for ply in blunders]
    assert sum(marked) > 0.8 * len(marked) > 10


def test_a_name_that_could_break_a_comment_is_not_put_into_a_sentence():
    game = uttt.Game(club_games()[0].moves, tags={"X": "[%eval 1-0] }", "O": "Bo"})
    assert re.match(r"\[%accuracy \d+,\d+\] Accuracy: X \d+%, O \d+%", uttt.analyse(game, **SMALL).comments[0][0])


def test_a_review_by_the_first_release_is_replaced():
    old = next(uttt.read(SAMPLES.parent / "tests" / "stored" / "1" / "annotated.upgn"))
    again = uttt.analyse(old, **SMALL)
    assert all(sum("[%eval" in text for text in again.comments[ply]) == 1 for ply in range(1, len(old.moves) + 1))


# What follows reads each sentence as a child would, and tries it on the board with nothing but the referee.


def boards_of(state, side):
    return {board for board in range(9) if state.owner(1 + board) == side + 1}


def took(state, square):
    return square // 9 in boards_of(state.play(square), state.turn) - boards_of(state, state.turn)


def twos(state, side, board):
    """The empty cells of an undecided board that would complete a line of this side."""
    if state.owner(1 + board):
        return set()
    owners = [state.owner(10 + 9 * board + cell) for cell in range(9)]
    lines = ([cell for cell in range(9) if mask >> cell & 1] for mask in LINE_MASKS)
    full = [line for line in lines if sorted(owners[cell] for cell in line) == [0, side + 1, side + 1]]
    return {cell for line in full for cell in line if not owners[cell]}


def won_by(end, side, way):
    if end.result != side + 1:
        return False
    if line := re.fullmatch("complete the (.+) of boards", way):
        mask = LINE_MASKS[LINE_NAMES.index(line[1])]
        counted = (side + 1, 3) if end.rules.shared_draws else (side + 1,)
        return all(end.owner(1 + board) in counted for board in range(9) if mask >> board & 1)
    assert way in ("finish with more boards", "take the first board")
    return len(boards_of(end, side)) > len(boards_of(end, 1 - side))


def gives_away(state, square):
    after = state.play(square)
    return after.turn != state.turn and (
        after.owner(1 + square % 9) or any(took(after, m) for m in after.legal_moves())
    )


def does(state, square, deed):
    """Whether the side to move does the deed by playing this square."""
    deed, _, named = re.sub(r" (?:in )?the ([a-z]+-[a-z]+) board$", r"@\1", deed).partition("@")
    board, side, after = square // 9, state.turn, state.play(square)
    if named and BOARD_NAMES[board] != named:
        return False
    if deed in ("take", "take that board"):
        return took(state, square)
    if deed == f"block {'OX'[side]}'s two in a row":
        return square % 9 in twos(state, 1 - side, board)
    if deed == "make two in a row":
        return bool(twos(after, side, board) - twos(state, side, board))
    if deed == f"leave {'OX'[side]} only moves that give away a board or a free choice":
        return after.turn != side and not after.result and all(gives_away(after, move) for move in after.legal_moves())
    return won_by(after, side, deed)


def could(state, deed):
    return any(does(state, square, deed) for square in state.legal_moves())


def is_confirmed(sentence, before, played):  # noqa: C901 (a branch a sentence)
    after, side = before.play(played), before.turn

    def said(pattern):
        return re.fullmatch(pattern.format(me="XO"[side], you="OX"[side]) + r"\.", sentence)

    def sent_to(where):
        if after.turn == side:
            return False
        if where == "a finished board":
            return bool(after.owner(1 + played % 9)) and not after.target
        return {f"the {BOARD_NAMES[square // 9]} board" for square in after.legal_moves()} == {where}

    if found := said("This sent {you} to (.+), (?:where {you} could|so {you} could go anywhere and) (.+)"):
        return sent_to(found[1]) and could(after, found[2])
    if said("This sent {you} to a finished board, so {you} could go anywhere"):
        return sent_to("a finished board")
    if found := said("{me} missed a chance to (.+) and win the game at once"):
        return could(before, found[1]) and after.result != side + 1
    if found := said("This ended the game, and let {you} (.+)"):
        return won_by(after, 1 - side, found[1])
    if said("{me} could have sent {you} to a finished board, and so played again"):
        return any(before.play(square).turn == side for square in before.legal_moves())
    if found := said("{me} took (.+), but could have taken (.+)"):
        return does(before, played, f"take {found[1]}") and could(before, f"take {found[2]}")
    if found := said("{me} could have taken (.+)"):
        return could(before, f"take {found[1]}") and not took(before, played)
    if found := said("{me} did not have to take (.+), and doing so sent {you} to (.+)"):
        had_a_choice = not all(took(before, square) for square in before.legal_moves())
        return had_a_choice and does(before, played, f"take {found[1]}") and sent_to(found[2])
    if found := said("{me} could have blocked (.+)"):
        return could(before, f"block {found[1]}")
    return bool(said("{me} had a better move, for a reason that shows only later in the game"))


def test_every_sentence_is_confirmed_by_the_referee():
    """For any three moves, good or not, so that it holds whatever the engine chooses."""
    chance, kinds = random.Random(1), set()
    for seed, rules in enumerate([rules for rules in SOME_RULES if "recursive" not in rules] * 6):
        for before in game_to_tree(random_game(rules, seed)).positions()[:-1]:
            if len(before.legal_moves()) < 2:
                continue
            played, better = chance.sample(before.legal_moves(), 2)
            after = before.play(played)
            if after.result != before.turn + 1:
                reply = None if after.result else chance.choice(after.legal_moves())
                kind, sentence = explain_error(ErrorContext(before, played, better, reply, ("X", "O")))
                assert is_confirmed(sentence, before, played), (rules, seed, sentence)
                kinds.add(kind)
    assert kinds == {*ERROR_KINDS, None}


def test_a_false_sentence_is_not_confirmed():
    before = uttt.Position().play("e5")._state
    assert is_confirmed("O had a better move, for a reason that shows only later in the game.", before, 36)
    assert not is_confirmed("This sent X to the top-left board, where X could take that board.", before, 36)
    assert not is_confirmed("This sent X to a finished board, so X could go anywhere.", before, 36)


def moves_to_win(state, side, most):
    if state.result:
        return 0 if state.result == side + 1 else 99
    if state.turn == side:
        return 1 + min(moves_to_win(state.play(move), side, most - 1) for move in state.legal_moves()) if most else 99
    return max(moves_to_win(state.play(move), side, most) for move in state.legal_moves()) if most else 99


@pytest.mark.parametrize("grade", [1, 2, 3])
def test_a_puzzle_has_one_answer_which_runs_to_the_win_and_gives_the_reason(grade):
    found = [uttt.puzzle(game, nodes=20_000, win_in=grade) for game in uttt.generate(40, seed=2, players=[30])]
    puzzles = list(filter(None, found))[:4]
    for puzzle in puzzles:
        start = puzzle.position(0)
        value_of = (lambda after: after.result) if grade == 1 else (lambda after: uttt.solve(after).value)
        assert [move for move in start.legal_moves if value_of(start.play(move)) == puzzle.result] == puzzle.moves[:1]
        assert (puzzle.tags["WinIn"], len(puzzle.moves), puzzle.finished) == (str(grade), 2 * grade - 1, True)
        assert grade == 1 or moves_to_win(start._state, start._state.turn, grade - 1) > grade
        way = re.search(r"(?:lets [XO]|[XO] can) ([a-z -]+)\.$", puzzle.comments[len(puzzle.moves)][-1])[1]
        assert won_by(puzzle.position()._state, start._state.turn, way)
    assert len(puzzles) == 4


def test_a_sheet_has_puzzles_of_several_grades(cli, tmp_path):
    uttt.write(uttt.generate(12, seed=2, players=[30]), "games.upgn")
    puzzles = uttt.loads(cli("analyse", "games.upgn", "--puzzles", "--nodes", 20_000).stdout)
    assert len({puzzle.tags["WinIn"] for puzzle in puzzles}) >= 3
    cli("analyse", "games.upgn", "--puzzles", "--nodes", 5000, "-o", "puzzles.pdf")
    assert (tmp_path / "puzzles.pdf").read_bytes().startswith(b"%PDF")
    assert "1 to 6" in cli("analyse", "games.upgn", "--puzzles", "--win-in", 9, code=2).stderr
