import json
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ALL_RULES, SOME_RULES, random_game, random_squares

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree, tree_to_game
from uttt_notation.basics.text import clean_comment
from uttt_notation.formats import FORMATS
from uttt_notation.formats.base import EVERYTHING
from uttt_notation.game.rules import parse_rules
from uttt_notation.game.state import State
from uttt_notation.notations.moves import NOTATIONS
from uttt_notation.records.game_tree import PASS, GameTree, MoveNode, Variation

BOTH_WAYS = [name for name, format in FORMATS.items() if format.read and format.write]
LOSSLESS = [name for name in BOTH_WAYS if FORMATS[name].keeps == EVERYTHING]
AWKWARD = [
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
TEXT = st.lists(st.sampled_from(AWKWARD), max_size=12).map("".join)
COMMENTS = st.lists(TEXT.map(clean_comment), max_size=2)
NAMES = st.sampled_from(["X", "O", "Event", "Rules", "moves", "annotated", "Winner", "Time_control", "Größe"])


@st.composite
def lines(draw, state, depth=0):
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
            move.variations = draw(st.lists(lines(state, depth + 1), max_size=2))
        line.moves.append(move)
        state = state.play(move.square)
    return line


@st.composite
def annotated_games(draw):
    rules = draw(st.sampled_from(ALL_RULES))
    plies = draw(st.sampled_from([0, 40]))
    start = random_squares(rules, draw(st.integers()), plies, draw(st.integers(0, 1)))[1]._replace(turn_was_lost=False)
    record = GameTree(
        draw(lines(start)), start=start, has_position=plies > 0, tags=draw(st.dictionaries(NAMES, TEXT.map(str.strip)))
    )
    return tree_to_game(record)


@given(annotated_games(), st.sampled_from(list(NOTATIONS)))
def test_an_export_reads_back_as_the_same_record(game, notation):
    text = game.upgn(notation)
    [again] = uttt.loads(text)
    assert (game_to_tree(again).main, game_to_tree(again).start, again.tags) == (
        game_to_tree(game).main,
        game_to_tree(game).start,
        game.tags,
    )
    assert again.upgn(notation) == text


@pytest.mark.parametrize("format", LOSSLESS)
@given(st.lists(annotated_games(), min_size=1, max_size=2))
def test_lossless_formats_lose_nothing(tmp_path_factory, format, games):
    path = tmp_path_factory.getbasetemp() / "lossless"
    uttt.write(games, path, to=format)
    assert list(uttt.read(path)) == games


@pytest.mark.parametrize("format", BOTH_WAYS)
@pytest.mark.parametrize("rules", SOME_RULES)
def test_every_rule_set_through_every_format_and_notation(tmp_path, format, rules):
    games, path, spec = (
        [random_game(rules, seed) for seed in range(1 if "recursive" in rules else 2)],
        tmp_path / "games",
        FORMATS[format],
    )
    if "recursive" in rules and "recursive" not in spec.keeps:
        with pytest.raises(uttt.UtttError, match="cannot hold"):
            uttt.write(games, path, to=format)
        return
    fixed = spec.has_fixed_notation or format == "positions" or "recursive" in rules
    for notation in [None] if fixed else NOTATIONS if rules in ("standard", "lose-turn") else ["grid", "index"]:
        uttt.write(games, path, to=format, to_notation=notation)
        told = {} if "rules" in spec.keeps else {"rules": rules}
        told |= {"notation": notation} if format == "text" and notation and NOTATIONS[notation].mirror_of else {}
        assert [(game.moves, game.result, game.rules) for game in uttt.read(path, **told)] == [
            (game.moves, game.result, game.rules) for game in games
        ]


@pytest.mark.parametrize("format", ["ugn", "text", "openspiel", "positions", "plies", "arrays"])
def test_each_loss_is_reported_once(tmp_path, format):
    game = uttt.Game("e5 {good} d6", rules="most-boards", first="O", result="1-0", tags={"X": "Ada"})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        uttt.write([game] * 3, tmp_path / "out", to=format)
    assert len(caught) == len(EVERYTHING - FORMATS[format].keeps - {"position", "recursive"})


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".zst"])
def test_compression_by_name(tmp_path, suffix):
    games = [random_game(seed=seed) for seed in range(5)]
    uttt.write(games, path := tmp_path / f"games.upgn{suffix}")
    assert not path.read_bytes().startswith(b"[")
    assert list(uttt.read(path)) == games


def test_the_canonical_form():
    [game] = uttt.loads(
        '[annotator "me"] [O "Ben"] [variant "most-boards, lose-turn"] [X "Ada"]\n'
        "1.E5 {a\n  b} D6 $5 (1...d5) b8 ; {x}\n"
    )
    assert str(game) == (
        '[X "Ada"]\n[O "Ben"]\n[Result "*"]\n[Variant "lose-turn most-boards"]\n[annotator "me"]\n\n'
        "1. e5 {a b} 1... d6!? (1... d5) 2. b8 ; {x}\n*\n"
    )


def test_lost_turns_are_always_written_and_lines_are_short():
    for seed in range(10):
        game = random_game("lose-turn", seed)
        state, lost = State(parse_rules("lose-turn")), 0
        for square in game_to_tree(game).main.squares:
            lost, state = lost + state.turn_was_lost, state.play(square)
        assert str(game).count("--") == lost
        assert max(map(len, str(game).splitlines())) < 80


def test_the_deepest_variations_pass_through_every_lossless_format(tmp_path):
    games = uttt.loads("1. e5 " + "(1. e5 " * 200 + ")" * 200 + " *", format="upgn")
    for format in LOSSLESS:
        uttt.write(games, tmp_path / "deep", to=format)
        assert list(uttt.read(tmp_path / "deep")) == games


def test_a_newer_version_is_refused(tmp_path):
    import pyarrow.parquet as pq

    with pytest.raises(uttt.ReadError, match="version 2"):
        uttt.loads(json.dumps({"moves": [], "uttt_format": 2}))
    uttt.write(random_game(), path := tmp_path / "games.parquet")
    pq.write_table(pq.read_table(path).replace_schema_metadata({"uttt_notation.format": "2"}), path)
    with pytest.raises(uttt.ReadError, match="version 2"):
        list(uttt.read(path))


def test_parquet_survives_pandas_and_its_edits_count(tmp_path):
    import pandas as pd

    uttt.write(uttt.Game("e5 {hi} d6", tags={"X": "Ada", "Event": "Cup"}), path := tmp_path / "games.parquet")
    frame = pd.read_parquet(path)
    assert (frame.X[0], list(frame.moves[0])) == ("Ada", [40, 36])
    frame.assign(X="Eve").to_parquet(path)
    assert list(uttt.read(path)) == [uttt.Game("e5 {hi} d6", tags={"X": "Eve", "Event": "Cup"})]


@pytest.mark.parametrize("name", ["plies.csv", "plies.parquet"])
def test_a_move_a_row_reads_back(tmp_path, name):
    games = [random_game(rules, 1, tags={"X": "=Ada"}, first="O") for rules in ("standard", "lose-turn", "recursive")]
    uttt.write(games, tmp_path / name, to="plies")
    seen = [(game.moves, game.result, game.rules, game.tags["X"]) for game in uttt.read(tmp_path / name)]
    assert seen == [(game.moves, game.result, game.rules, "=Ada") for game in games]


def test_arrays_show_each_position_as_the_referee_does(tmp_path):
    import numpy as np

    games = [random_game(rules, 2) for rules in SOME_RULES if "recursive" not in rules]
    uttt.write(games, tmp_path / "train.npz")
    arrays = dict(np.load(tmp_path / "train.npz"))
    states = [game.position(ply)._state for game in games for ply in range(len(game.moves))]
    assert [np.flatnonzero(row).tolist() for row in arrays["legal"]] == [state.legal_moves() for state in states]
    assert np.hstack([arrays["boards"], arrays["cells"]]).tolist() == [
        [state.owner(node) for node in range(1, 91)] for state in states
    ]
    assert arrays["turn"].tolist() == [state.turn + 1 for state in states]
