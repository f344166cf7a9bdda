"""Tests of the `pattern` option, which reads any log with a regular expression."""

from itertools import zip_longest

import pytest
from helpers.known_games import GAMES, assert_same_games, square_numbers

import uttt_notation as uttt
from uttt_notation.basics import limits
from uttt_notation.game.squares import row_column

# For each pattern, a function that writes a game as the lines of a log which that pattern reads.
LOG_LINES = {
    r"match (?P<game>\d+)|chose (?P<move>\d+)": lambda number, game: [
        f"match {number}",
        *(f"12:00 chose {square} in 3 ms" for square in square_numbers(game)),
    ],
    r"(?P<game>new game)|-> (?P<move>\d \d)": lambda number, game: [
        "new game",
        *("-> {} {}".format(*row_column(square)) for square in square_numbers(game)),
    ],
    r"g(?P<game>\d):(?P<move>\w+)": lambda number, game: [" ".join(f"g{number}:{move}" for move in game.moves)],
    r"(?P<move>[a-i]\d)$": lambda number, game: [f"bot plays {move}" for move in game.moves] * (number == 0),
}


@pytest.mark.parametrize("pattern", LOG_LINES)
def test_a_pattern_reads_any_log(pattern):
    text = "".join(f"{line}\n" for number, game in enumerate(GAMES) for line in LOG_LINES[pattern](number, game))
    assert_same_games(uttt.loads(text, pattern=pattern), expected=GAMES if "game" in pattern else GAMES[:1])


def test_other_groups_of_a_pattern_are_tags_and_games_may_be_interleaved():
    lines = [
        f"[{number}] {move}"
        for turn in zip_longest(*(game.moves[:9] for game in GAMES))
        for number, move in enumerate(turn)
    ]
    games = uttt.loads(
        "\n".join([*lines, "[2] won by O"]), pattern=r"\[(?P<game>\d)\] (won by (?P<result>.)|(?P<move>..))"
    )
    assert [(game.moves, game.result) for game in games] == [
        (game.moves[:9], "0-1" if number == 2 else "*") for number, game in enumerate(GAMES)
    ]


def test_a_bad_or_slow_pattern_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.05)
    for pattern, cause in {
        "(": "not a regular",
        "x": "needs a group",
        "(?P<move>z)": "none of",
        r"(?P<move>(a|aa)+)+\d": "takes over",
    }.items():
        with pytest.raises(uttt.UtttError, match=cause):
            uttt.loads("a" * 70 + "!1\n", pattern=pattern)
