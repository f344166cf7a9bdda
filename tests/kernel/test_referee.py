"""Tests that the C kernel's referee agrees with the rules as written in Python."""

import random
from functools import reduce
from itertools import accumulate

import pytest
from helpers.tactics import count_sequences
from support import ALL_RULES, random_squares, slow_except, write_file

import uttt_notation as uttt
from uttt_notation.game.rules import parse_rules
from uttt_notation.game.state import State
from uttt_notation.kernel.reading import perft
from uttt_notation.notations.moves import default_square_names
from uttt_notation.notations.positions import to_ufen


@pytest.mark.parametrize("rules", slow_except(ALL_RULES, ALL_RULES[::7]))
def test_the_kernel_counts_the_same_move_sequences_as_the_python_rules(rules):
    """From the start, and from positions late enough for boards to close and games to end."""
    squares, _ = random_squares(rules, seed=parse_rules(rules).bits)
    states = list(accumulate(squares, State.play, initial=State(parse_rules(rules))))
    for state, depth in ((states[0], 2), (states[len(states) * 3 // 4], 3), (states[-3], 3 + ("rec" not in rules))):
        assert perft(to_ufen(state), state.rules.bits, depth) == count_sequences(state, depth)


@pytest.mark.parametrize("rules", ALL_RULES[::7])
def test_the_kernel_finds_the_same_illegal_move_as_the_python_rules(tmp_path, rules):
    rng = random.Random(rules)
    names = default_square_names(parse_rules(rules).levels)
    expected = []
    texts = []
    for seed in range(3 if "recursive" in rules else 12):
        squares, end = random_squares(rules, seed)
        ply = rng.randrange(len(squares) + 1) if seed else len(squares)
        state = reduce(State.play, squares[:ply], State(end.rules))
        wrong = rng.choice([square for square in range(len(names)) if state.move_error(square)] or [None])
        if wrong is not None:
            expected.append((state.move_error(wrong), ply + 1))
            texts.append(f'[Variant "{rules}"] {" ".join(names[square] for square in [*squares[:ply], wrong])} *\n')
    frame = uttt.validate(write_file(tmp_path, "".join(texts)))
    assert list(zip(frame.code, frame.ply, strict=True)) == expected
