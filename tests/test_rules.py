import random
from functools import reduce
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ALL_RULES, random_game, random_moves, random_squares, saved, verdicts

import uttt_notation as uttt
from uttt_notation.game.rules import STANDARD, parse_rules
from uttt_notation.game.squares import canonical_image, symmetries
from uttt_notation.game.state import State, child_mask
from uttt_notation.kernel.reading import perft
from uttt_notation.notations.moves import default_square_names
from uttt_notation.notations.positions import to_ufen


def sequences(state, depth):
    if depth == 1:
        return state.legal_mask().bit_count()
    return sum(sequences(state.play(square), depth - 1) for square in state.legal_moves())


def test_published_move_counts():
    published = [81, 720, 6336, 55080, 473256, 4020960]
    assert [sequences(State(STANDARD), depth) for depth in range(1, 6)] == published[:5]
    assert [perft("", 0, depth) for depth in range(1, 7)] == published


@pytest.mark.parametrize("rules", ALL_RULES)
def test_the_referee_counts_the_same_sequences_as_the_plain_rules(rules):
    """From the start, and from positions late enough for boards to close and games to end."""
    squares, _ = random_squares(rules, seed=parse_rules(rules).bits)
    states = list(accumulate(squares, State.play, initial=State(parse_rules(rules))))
    for state, depth in ((states[0], 2), (states[len(states) * 3 // 4], 3), (states[-3], 3 + ("rec" not in rules))):
        assert perft(to_ufen(state), state.rules.bits, depth) == sequences(state, depth)


@pytest.mark.parametrize("rules", ALL_RULES[::7])
def test_the_referee_rules_as_the_plain_rules_do_on_games_with_a_wrong_move(tmp_path, rules):
    chance, names, expected, texts = random.Random(rules), default_square_names(parse_rules(rules).levels), [], []
    for seed in range(3 if "recursive" in rules else 12):
        squares, end = random_squares(rules, seed)
        ply = chance.randrange(len(squares) + 1) if seed else len(squares)
        state = reduce(State.play, squares[:ply], State(end.rules))
        wrong = chance.choice([square for square in range(len(names)) if state.move_error(square)] or [None])
        if wrong is not None:
            expected.append((state.move_error(wrong), ply + 1))
            texts.append(f'[Variant "{rules}"] {" ".join(names[square] for square in [*squares[:ply], wrong])} *\n')
    frame = uttt.validate(saved(tmp_path, "".join(texts)))
    assert list(zip(frame.code, frame.ply, strict=True)) == expected


def test_there_are_fifteen_first_moves():
    assert len({canonical_image([square]) for square in range(81)}) == 15


@given(st.sampled_from(ALL_RULES), st.integers(), st.integers(0, 7))
def test_a_mirrored_game_is_legal_and_ends_the_same(rules, seed, symmetry):
    squares, end = random_squares(rules, seed)
    state = State(parse_rules(rules))
    for square in squares:
        image = symmetries(state.rules.levels)[symmetry][square]
        assert state.move_error(image) is None
        state = state.play(image)
    assert state == end.mirror_image(symmetry)
    assert state.result == end.result != 0


@given(st.sampled_from(ALL_RULES), st.integers())
def test_who_starts_only_exchanges_the_sides(rules, seed):
    assert random_squares(rules, seed, first=1)[1] == random_squares(rules, seed)[1].with_sides_swapped()


@given(st.sampled_from(ALL_RULES), st.integers(), st.integers(0, 500))
def test_a_move_is_legal_just_when_it_has_no_fault(rules, seed, plies):
    state = random_squares(rules, seed, plies if "recursive" in rules else plies % 70)[1]
    assert state.legal_moves() == [
        square for square in range(9**state.rules.levels) if state.move_error(square) is None
    ]


def test_agrees_with_openspiel():
    pyspiel = pytest.importorskip("pyspiel", reason="open_spiel comes with the dev extra")
    game, chance = pyspiel.load_game("ultimate_tic_tac_toe"), random.Random(1)
    for _ in range(300):
        theirs, ours = game.new_initial_state(), State(STANDARD)
        while not theirs.is_terminal():
            assert theirs.current_player() == ours.turn
            square = chance.choice(ours.legal_moves())
            if not ours.target:
                assert theirs.legal_actions() == sorted({legal // 9 for legal in ours.legal_moves()})
                theirs.apply_action(square // 9)
            assert theirs.legal_actions() == [legal % 9 for legal in ours.legal_moves() if legal // 9 == square // 9]
            theirs.apply_action(square % 9)
            ours = ours.play(square)
        assert ours.result == {1: 1, -1: 2, 0: 3}[theirs.returns()[0]]


# X wins the centre board with e4, and O's b5 then sends X back there.
CENTRE_WON = "e6 e8 e5 d5 a4 a1 a2 b5 e4 e2"


def test_a_closed_board_gives_a_free_choice_or_costs_the_turn():
    free = uttt.Game(CENTRE_WON).position()
    assert (free.turn, free.boards["middle-centre"], len(free.legal_moves)) == ("X", "X", 66)
    assert uttt.Game(CENTRE_WON, rules="lose-turn").position().turn == "O"
    assert uttt.Game(CENTRE_WON, rules="open-boards").position().legal_moves == ["d6", "f6", "f5", "d4", "f4"]
    assert uttt.Game(CENTRE_WON[:-3], rules="first-board").result == "1-0"


def test_under_free_anywhere_a_won_board_gives_a_free_choice_and_still_takes_marks():
    free = uttt.Game(CENTRE_WON, rules="free-anywhere").position()
    assert (free.turn, len(free.legal_moves)) == ("X", 71)
    assert free.play("d6").boards["middle-centre"] == "X"
    again = uttt.Game(CENTRE_WON, rules="free-anywhere lose-turn").position()
    assert (again.turn, len(again.legal_moves)) == ("O", 71)
    ends = [random_squares("free-anywhere", seed) for seed in range(40)]
    assert {len(squares) for squares, end in ends if end.result == 3} == {81}


@pytest.mark.parametrize(
    ("boards", "shared"),
    [("xx=/.../.o.", "1-0"), ("===/x../..o", "*"), ("==o/x../...", "0-1"), ("xx=/..o/..o", "1/2-1/2")],
)
def test_a_drawn_board_counts_for_both_but_a_line_needs_a_won_one(boards, shared):
    cells = {"x": "xxxoo....", "o": "oooxx....", "=": "xoxxoooxx", ".": "........."}
    text = "/".join(cells[board] for board in boards.replace("/", ""))
    for rules, result in (("shared-draws", shared), ("standard", "*")):
        position = uttt.Position(f"{text} x -", rules=f"lose-turn {rules}")
        assert position.result == uttt.Game(position=position.text(), rules=position.rules).result == result


def test_tiebreaks_count_boards():
    for seed in range(60):
        end = random_squares("standard", seed)[1]
        x, o = end.score()
        most, halves = (random_squares(rules, seed)[1] for rules in ("most-boards", "half-points"))
        assert most.result == halves.result == (end.result if end.result != 3 else 1 if x > o else 2 if o > x else 3)
        assert sum(halves.score()) == child_mask(end.decided, 0).bit_count()


def test_restricted_starts():
    counts = [
        len(uttt.Position(rules=rules).legal_moves)
        for rules in ("centre-start", "corner-start", "corner-start recursive")
    ]
    assert counts == [1, 16, 64]
    with pytest.raises(uttt.UtttError, match="exclude"):
        parse_rules("centre-start,corner-start")


def test_recursive_sends_to_a_tiny_board_and_then_more_widely():
    assert uttt.Game("5-3-7", rules="recursive").position().legal_moves == [f"3-7-{cell}" for cell in range(1, 10)]
    seen, state = set(), State(parse_rules("recursive"))
    for square in random_squares("recursive", 3)[0]:
        state, board = state.play(square), square // 9 % 9
        width = "anywhere" if state.owner(1 + board) else "board" if state.owner(10 + square % 81) else "tiny"
        assert state.target == {"anywhere": 0, "board": 1 + board, "tiny": 10 + square % 81}[width]
        seen.add(width)
    assert len(seen) == 3


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("1. e5 a1 *", "wrong-board"),
        ("1. e5 e5 *", "square-taken"),
        (f"1. {CENTRE_WON} d6 *", "board-closed"),
        ('[Variant "centre-start"] 1. a1 *', "bad-opening"),
        (f'[Variant "first-board"] 1. {CENTRE_WON} *', "game-over"),
        ("1. e5 -- *", "bad-pass"),
        (f'[Variant "lose-turn"] 1. {CENTRE_WON} -- a9 *', None),
        (f'[Variant "lose-turn"] 1. {CENTRE_WON} -- -- a9 *', "bad-pass"),
        ('[Result "1-0"] 1. e5 0-1', "result-mismatch"),
        ('[Result "1-0"] 1. e5 *', None),
        ("1. e5 a1 2. k9 *", "syntax"),
        ("1. e5 d6 (1... a1) *", "wrong-board"),
        ('[Variant "gravity"] 1. e5 *', "bad-tag"),
        ('[First "Z"] 1. e5 *', "bad-tag"),
        ('[FEN "9/9/9/9/4X4/9/9/9/9 X 5"] *', "bad-position"),
        ('[First "X"] [FEN "9/9/9/9/4X4/9/9/9/9 O 5"] [Variant "corner-start"] 1. d6 *', None),
    ],
)
def test_error_codes(tmp_path, text, code):
    assert verdicts(tmp_path, text) == [code]


def test_hints_name_each_variant_that_would_fit():
    # Where a won board binds a player under open-boards, free-anywhere allows the same move.
    for fitting in (("open-boards", "free-anywhere"), ("free-anywhere",), ("recursive",)):
        with pytest.raises(uttt.InvalidGame) as caught:
            uttt.loads(" ".join(random_moves(fitting[0], 3)))
        assert caught.value.legal_under == fitting
    game = random_game(seed=1, first="O")
    with pytest.raises(uttt.InvalidGame, match="if O had started"):
        uttt.Game(game.moves, result=game.result)
