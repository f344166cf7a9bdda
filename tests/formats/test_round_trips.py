"""Tests that games written in any format read back the same, apart from what the format cannot store."""

import json
import warnings

import pytest
from helpers.example_games import FLAT_GAMES
from helpers.known_games import GAMES
from hypothesis import given
from hypothesis import strategies as st
from support import (
    ALL_RULES,
    READ_WRITE_FORMATS,
    SOME_RULES,
    random_game,
    random_squares,
    slow_except,
    write_file,
)

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree, tree_to_game
from uttt_notation.basics.text import clean_comment
from uttt_notation.formats import FORMATS
from uttt_notation.formats.base import ALL_FEATURES
from uttt_notation.notations.moves import NOTATIONS
from uttt_notation.records.game_tree import PASS, GameTree, MoveNode, Variation

LOSSLESS = [name for name in READ_WRITE_FORMATS if FORMATS[name].stored_features == ALL_FEATURES]

# Pieces of text that mean something in some format, and so must be escaped or quoted.
AWKWARD_PIECES = [
    "{",
    "}",
    "[",
    "]",
    '"',
    "\\",
    ";",
    "%",
    "(",
    ")",
    " ",
    "=",
    "'",
    ",",
    "1-0",
    '[X "a"]',
    "é",
    "“",
    "e5",
    "x" * 40,
    "\\n",
]

TEXT = st.lists(st.sampled_from(AWKWARD_PIECES), max_size=12).map("".join)
COMMENTS = st.lists(TEXT.map(clean_comment), max_size=2)
TAG_NAMES = st.sampled_from(["X", "O", "Event", "Rules", "moves", "annotated", "Winner", "Time_control", "Größe"])


@st.composite
def move_lines(draw, state, depth=0):
    """A Hypothesis strategy for legal moves from a state, with comments, glyphs and nested variations."""
    line = Variation(comments=draw(COMMENTS))
    for _ in range(draw(st.integers(0, 8 if depth == 0 else 3))):
        if state.result:
            break
        if state.turn_was_lost and line.moves:
            line.moves.append(MoveNode(PASS, draw(COMMENTS)))
        move = MoveNode(
            draw(st.sampled_from(state.legal_moves())), draw(COMMENTS), draw(st.lists(st.integers(0, 9), max_size=2))
        )
        if depth < 2 and draw(st.integers(0, 3)) == 0:
            move.variations = draw(st.lists(move_lines(state, depth + 1), max_size=2))
        line.moves.append(move)
        state = state.play(move.square)
    return line


@st.composite
def annotated_games(draw):
    """A Hypothesis strategy for annotated games under any rules, some of which have a start position."""
    rules = draw(st.sampled_from(ALL_RULES))
    plies = draw(st.sampled_from([0, 40]))
    start = random_squares(rules, draw(st.integers()), plies, draw(st.integers(0, 1)))[1]._replace(turn_was_lost=False)
    tree = GameTree(
        draw(move_lines(start)),
        start=start,
        has_position=plies > 0,
        tags=draw(st.dictionaries(TAG_NAMES, TEXT.map(str.strip))),
    )
    return tree_to_game(tree)


@given(annotated_games(), st.sampled_from(list(NOTATIONS)))
def test_an_export_reads_back_as_the_same_game_tree(game, notation):
    text = game.upgn(notation)
    [again] = uttt.loads(text)
    assert (game_to_tree(again).main, game_to_tree(again).start, again.tags) == (
        game_to_tree(game).main,
        game_to_tree(game).start,
        game.tags,
    )
    assert again.upgn(notation) == text


@given(st.lists(annotated_games(), min_size=1, max_size=2))
def test_lossless_formats_lose_nothing(tmp_path_factory, games):
    """One test covers all the formats, because generating the games takes longer than writing them."""
    path = tmp_path_factory.getbasetemp() / "lossless"
    for format in LOSSLESS:
        uttt.write(games, path, to=format)
        assert list(uttt.read(path)) == games, format


@pytest.mark.parametrize("format", READ_WRITE_FORMATS)
@pytest.mark.parametrize(
    "rules", slow_except(SOME_RULES, ["standard", "lose-turn most-boards open-boards", "recursive"])
)
def test_every_rule_set_reads_back_from_every_format_and_notation(tmp_path, format, rules):
    games = [random_game(rules, seed) for seed in range(1 if "recursive" in rules else 2)]
    path = tmp_path / "games"
    spec = FORMATS[format]
    if "recursive" in rules and "recursive" not in spec.stored_features:
        with pytest.raises(uttt.UtttError, match="cannot store"):
            uttt.write(games, path, to=format)
        return
    if spec.has_fixed_notation or format == "positions" or "recursive" in rules:
        notations = [None]
    else:
        notations = NOTATIONS if rules in ("standard", "lose-turn") else ["grid", "index"]
    for notation in notations:
        uttt.write(games, path, to=format, to_notation=notation)
        options = {} if "rules" in spec.stored_features else {"rules": rules}
        options |= {"notation": notation} if format == "text" and notation and NOTATIONS[notation].mirror_of else {}
        assert [(game.moves, game.result, game.rules) for game in uttt.read(path, **options)] == [
            (game.moves, game.result, game.rules) for game in games
        ]


@pytest.mark.parametrize("format", ["ugn", "text", "openspiel", "positions", "plies", "arrays"])
def test_each_loss_is_reported_once(tmp_path, format):
    game = uttt.Game("e5 {good} d6", rules="most-boards", first="O", result="1-0", tags={"X": "Ada"})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        uttt.write([game] * 3, tmp_path / "out", to=format)
    assert len(caught) == len(ALL_FEATURES - FORMATS[format].stored_features - {"position", "recursive"})


def test_the_deepest_variations_pass_through_every_lossless_format(tmp_path):
    games = uttt.loads("1. e5 " + "(1. e5 " * 200 + ")" * 200 + " *", format="upgn")
    for format in LOSSLESS:
        uttt.write(games, tmp_path / "deep", to=format)
        assert list(uttt.read(tmp_path / "deep")) == games


def test_a_file_of_a_newer_format_version_is_refused(tmp_path):
    import pyarrow.parquet as pq

    with pytest.raises(uttt.ReadError, match="version 2"):
        uttt.loads(json.dumps({"moves": [], "uttt_format": 2}))
    uttt.write(random_game(), path := tmp_path / "games.parquet")
    pq.write_table(pq.read_table(path).replace_schema_metadata({"uttt_notation.format": "2"}), path)
    with pytest.raises(uttt.ReadError, match="version 2"):
        list(uttt.read(path))


@pytest.mark.parametrize("name", ["plies.csv", "plies.parquet"])
def test_one_move_per_row_reads_back(tmp_path, name):
    games = [random_game(rules, 1, tags={"X": "=Ada"}, first="O") for rules in ("standard", "lose-turn", "recursive")]
    uttt.write(games, tmp_path / name, to="plies")
    read_back = [(game.moves, game.result, game.rules, game.tags["X"]) for game in uttt.read(tmp_path / name)]
    assert read_back == [(game.moves, game.result, game.rules, "=Ada") for game in games]


@pytest.mark.parametrize("format", READ_WRITE_FORMATS)
def test_short_games_stay_apart(tmp_path, format):
    games = [uttt.Game(moves) for moves in ("e5 d6", "b8 e4", "e5", "e5 d6", "e5 d6 b8")]
    for count in (2, 5):
        uttt.write(games[:count], tmp_path / "games", to=format)
        assert [game.moves for game in uttt.read(tmp_path / "games")] == [game.moves for game in games[:count]]


@pytest.mark.parametrize("format", ["upgn", "csv", "jsonl", "parquet"])
def test_tags_in_our_own_files_stay_tags(tmp_path, format):
    game = GAMES[0].with_tags(X="Ada", O="Ben", Who_went_first="Ben", Moves_continued="e5", Player_1="Cy")
    uttt.write([game], tmp_path / f"a.{format}")
    with pytest.warns(uttt.ReadWarning, match="Who_went_first is kept but not used"):
        assert list(uttt.read(tmp_path / f"a.{format}")) == [game]


def test_last_positions_writes_the_final_position_of_each_game(cli, tmp_path):
    write_file(tmp_path, f"{FLAT_GAMES[0]}\n{uttt.Game('e5 d6')}")
    lines = cli("convert", "games.upgn", "--to", "last-positions").stdout.splitlines()
    assert lines == [FLAT_GAMES[0].position().text(), "9/9/9/3O5/4X4/9/9/9/9 X 7"]
