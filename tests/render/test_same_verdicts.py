"""Gives the board page and the library the same texts, and requires the same verdicts."""

import json
import random
import warnings

import pytest
from helpers.pasted_texts import bare_text, message, pasted_text, upgn_text

import uttt_notation as uttt

TEXT_COUNT = 150
LOGGED_MOVES = ["e5", "d6", "b8", "e4", "e2", "f5", "h5", "d4", "a3"]
# Only two of the four lower lines start in the board that the line above sends to.
WRAPPED_AT_FREE_CHOICES = """\
1. 1-5 5-2 2. 2-5 5-1 3. 1-8 8-8 4. 8-4 4-6 5. 6-7 7-7 6. 7-9 9-3 7. 3-7 7-8
8. 8-6 6-1 9. 1-6 6-3 10. 3-2 2-1 11. 1-2 2-9 12. 9-5 5-6 13. 6-9 9-8 14. 8-2
2-2 15. 2-7 7-3 16. 3-3 3-4 17. 4-4 4-7 18. 7-6 6-2 19. 2-8 8-7 20. 7-1 8-1
21. 8-5 5-5 22. 5-3 3-1 23. 9-6 3-8 24. 9-4 4-1 25. 4-8 5-9 26. 7-2 2-3 27. 3-5
4-2 28. 7-5 1-0"""
READ_IN_PAGE = """texts => JSON.stringify(texts.map((text) => {
    try {
        return {games: scripts.readGames(text).map((game) => {
            game.notation = game.emptyCopy({notation: undefined}).notation;
            return scripts.formatUpgn(game);
        })};
    } catch (error) {
        if (error.constructor.name !== "InputError") throw error;
        return {error: error.message};
    }
}))"""


def read_in_page(run_script, texts):
    """Return, for each text, its `games` as canonical UPGN in grid notation, or the `error` that refuses it."""
    return json.loads(run_script(READ_IN_PAGE, texts))


def read_in_library(text, format=None):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", uttt.ReadWarning)
        try:
            return {"games": [game.upgn() + "\n" for game in uttt.loads(text, format=format)]}
        except uttt.UtttError as error:
            return {"error": str(error)}


def agree(page, library):
    """Both must give the same games, or both must refuse. For an illegal move, they must give the same cause."""
    if "games" in page or "games" in library:
        return page == library
    _, is_illegal_move, cause = page["error"].partition(": move ")
    return not is_illegal_move or f", move {cause.removesuffix('.')}" in library["error"]


@pytest.mark.parametrize(("kind", "format"), [(upgn_text, None), (message, None), (bare_text, "text")])
def test_generated_texts_get_the_same_verdicts(run_script, kind, format):
    """The library is told the format of bare moves, because its search may take faulty numbers for a table or a log."""
    rng = random.Random(kind.__name__)
    texts = [pasted_text(rng, kind) for _ in range(TEXT_COUNT)]
    by_library = [read_in_library(text, format) for text in texts]
    verdicts = list(zip(texts, read_in_page(run_script, texts), by_library, strict=True))
    assert [(text, page, library) for text, page, library in verdicts if not agree(page, library)] == []
    assert 0.2 < sum("games" in page for _, page, _ in verdicts) / TEXT_COUNT < 0.9


@pytest.mark.parametrize(
    ("text", "expected_line"),
    [
        ("Ann: e5 d6 b8 e4 😀", "1. e5 d6 2. b8 e4 *"),
        (
            "[31/12/2026, 16:05] Leo: a2 c6 g9 b7 d2 a5\n[31/12/2026, 16:05] Leo: b4 d1",
            "1. a2 c6 2. g9 b7 3. d2 a5 4. b4 d1 *",
        ),
        ("e5 d6 b8 e4 😀", "1. e5 d6 2. b8 e4 *"),
        ("e5 {nice 😀} d6 (ouch 😬) b8", "1. e5 {nice 😀} 1... d6 {ouch 😬} 2. b8 *"),
        ("O: e5 X: d6 O: b8\nX: e4\nO: e2", '[First "O"]'),
        (WRAPPED_AT_FREE_CHOICES, '[Result "1-0"]'),
        ("e5\nd6\nb8\ne4 X wins", "1. e5 d6 2. b8 e4 1-0"),
        ('[X "Ann"] [O "Ben"] [Result "Ben wins"] e5 d6', "1. e5 d6 0-1"),
        ('[X "Ann"] [O "Ben"] [First "Ben"] e5 d6', '[First "O"]'),
        ("1. e5 d6 b8 e4 e2\n2. a1 a3 a9 b9 d9", "1. a1 a3 2. a9 b9 3. d9 *"),
    ],
)
def test_both_read_these_texts(run_script, text, expected_line):
    [page] = read_in_page(run_script, [text])
    assert page == read_in_library(text)
    assert expected_line in "".join(page["games"]).split("\n")


@pytest.mark.parametrize(
    "text",
    [
        '{"X": "Ann", "moves": ["e5", "d6", "b8"]}',
        '[{"moves": "e5 d6 b8"}]',
        '[["e5", "d6", "b8"], ["a1", "a3", "a9"]]',
        "X,O,moves\nAnn,Ben,e5 d6 b8",
        "Ann v Ben: e5 d6 b8 e4",
        "X: Ann\nO: Ben\ne5 d6 b8",
        "Opening: e5 d6 b8\ne5 d6 b8 e4",
        "".join(f"12:00:0{ply} bot played {move}\n" for ply, move in enumerate(LOGGED_MOVES)),
    ],
)
def test_the_page_refers_a_layout_that_only_the_library_reads_to_uttt_convert(run_script, text):
    [page] = read_in_page(run_script, [text])
    assert "need the command uttt convert" in page["error"]
    assert read_in_library(text)["games"]


def test_a_typing_error_is_not_referred_to_uttt_convert(run_script):
    assert read_in_page(run_script, ["e5 d6 b8 ee4 e2"]) == [
        {"error": "Line 1, column 10: “ee4” is not a move in grid notation."}
    ]
