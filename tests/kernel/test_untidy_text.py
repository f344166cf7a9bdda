"""Tests that the kernel's lexer accepts the same move texts as the grammars, and finds the same tokens in them."""

import random

import numpy as np
import pytest

from uttt_notation.kernel.reading import Status, Syntax, referee_games, score_notations
from uttt_notation.notations.moves import NOTATIONS
from uttt_notation.notations.numbering import NOTATION_NUMBERS
from uttt_notation.referee.grammar_fallback import FallbackReferee
from uttt_notation.referee.notation_detection import make_kernel_games

TEXT_COUNT = 600
# The start of a legal game, as squares.
SQUARES = [40, 36, 4, 43, 67, 41]
# Pieces of every terminal of the grammars, and some that only look like one.
PIECES = [
    *" \n\t,.|>/;[]'\"()!?#+=*-–—…→•\xa0\u200b\ufeff\r%:_é½²😀±",
    *("--", "---", "-->", "->", "===", "+-", "-+", "+=", "?!", "$3", "$1234", "...", "❤\ufe0f", "\n% skipped\n"),
    *("1", "2", "12", "1.", "2...", "3 .", "2:", "2)", "40)", "1.)", "(2)", "Move 2:", "move3.", "0"),
    *("1-0", "0 - 1", "0-0", "1:0", "0.5-0.5", "½–½", "1/2-1/2", "(1-0)", "X wins", "o won!", "(draw)", "Tie", "drawn"),
    *("X", "O:", "x plays", "O PLAYED", "X-", "{a}", "{", "}", "; b\n", "(oops)", "(a déjà vu)", "(top)", "(ab)"),
    *("[note]", "[left]", "(e5)", "(4, 4)", "[-1,2]", "()", "e5", "5-5", "4,4", "zz"),
]


def untidy_text(rng, notation):
    """Return a few legal moves, with random pieces between them."""
    parts = []
    for square in SQUARES[: rng.randrange(len(SQUARES) + 1)]:
        name = NOTATIONS[notation].square_names[square]
        parts.append(name.replace(",", rng.choice([",", ",", " "])).replace("-", rng.choice("---– ")))
        parts.append(rng.choice([" ", " ", " ", "\n", ",", "-", ""]))
    for _ in range(rng.choice([1, 1, 2, 3])):
        parts.insert(rng.randrange(len(parts) + 1), rng.choice(PIECES) + rng.choice(["", " "]))
    return "".join(parts)


def outcomes(games):
    """Return, for each game, what the kernel alone makes of it. That is None if it cannot read the text."""
    verdicts = referee_games(games).verdicts
    fingerprints = score_notations(games)["fingerprint"]
    fields = "status", "result", "plies", "comments", "has_tree"
    return [
        None if verdict["status"] == Status.TEXT_NEEDS_GRAMMAR else ([verdict[name] for name in fields], fingerprint)
        for verdict, fingerprint in zip(verdicts, fingerprints, strict=True)
    ]


@pytest.mark.parametrize("syntax", [Syntax.UPGN, Syntax.PLAIN_TEXT])
@pytest.mark.parametrize("notation", ["grid", "board-cell", "row-col", "index", "compass"])
def test_the_kernel_reads_untidy_text_only_as_the_grammar_does(syntax, notation):
    rng = random.Random(f"{syntax} {notation}")
    texts = [untidy_text(rng, notation) for _ in range(TEXT_COUNT)]
    games = make_kernel_games(texts, syntax)
    games.options["notation"] = NOTATION_NUMBERS[notation]
    by_kernel = outcomes(games)
    FallbackReferee(games).parse_moves(np.arange(TEXT_COUNT))
    by_grammar = outcomes(games)
    different = [text for text, one, other in zip(texts, by_kernel, by_grammar, strict=True) if one and one != other]
    assert different == []
    left_to_grammar = [text for text, one, other in zip(texts, by_kernel, by_grammar, strict=True) if other and not one]
    assert len(left_to_grammar) < 0.01 * TEXT_COUNT
    assert sum(map(bool, by_kernel)) > 0.15 * TEXT_COUNT
