"""Statistics on batches, against the same counted game by game on the referee."""

import io
from collections import Counter

import pandas as pd
import pytest
from support import LEAGUE, random_game

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree
from uttt_notation.collection.tables import TABLE_NAMES
from uttt_notation.game.squares import BOARD_NAMES, canonical_image, symmetries
from uttt_notation.notations.moves import GRID
from uttt_notation.stats import intervals

GAMES = [
    random_game(
        seed=seed,
        plies=None if seed % 7 else seed // 7,
        first="XO"[seed % 3 == 0],
        tags={"X": f"p{seed % 4}", "O": f"q{seed % 2}", "Date": f"2026.0{seed % 9 + 1}.15"},
    )
    for seed in range(150)
]


def outcome(game, side):
    return {
        "*": "none",
        "1/2-1/2": "draws",
        "1-0": "wins" if side == 0 else "losses",
        "0-1": "wins" if side else "losses",
    }[game.result]


def as_tallies(counts):
    return {
        key: {"games": sum(counts[key, kind] for kind in ("none", "wins", "draws", "losses"))}
        | {kind: counts[key, kind] for kind in ("wins", "draws", "losses")}
        for key, _ in counts
    }


@pytest.fixture
def path(tmp_path):
    uttt.write(GAMES, tmp_path / "games.upgn")
    return tmp_path / "games.upgn"


@pytest.mark.parametrize("depth", [1, 2, 9])
def test_stats_json(cli, path, depth):
    [row] = cli("stats", path, "--depth", depth, "--json").rows
    openings = Counter(
        (
            " ".join(GRID.square_names[square] for square in canonical_image(game_to_tree(game).main.squares[:depth])),
            outcome(game, game_to_tree(game).start.turn),
        )
        for game in GAMES
        if len(game.moves) >= depth
    )
    assert row["openings"] == as_tallies(openings)
    assert row["results"] == Counter(game.result for game in GAMES)
    assert row["squares"] == Counter(move for game in GAMES for move in game.moves)
    assert row["mean_plies"] == pytest.approx(sum(len(game.moves) for game in GAMES) / 150)
    owners = Counter(item for game in GAMES for item in game.position().boards.items())
    assert row["boards"] == {
        name: {who.lower(): owners[name, who] for who in ("X", "O", "drawn")} for name in BOARD_NAMES
    }


def test_rule_sets_are_never_pooled_and_by_splits_further(cli, tmp_path):
    uttt.write([random_game("recursive"), *GAMES[:8]], tmp_path / "mixed.upgn")
    assert [(row["rules"], row["games"]) for row in cli("stats", "mixed.upgn", "--json").rows] == [
        ("standard", 8),
        ("recursive", 1),
    ]
    frame = pd.read_csv(io.StringIO(cli("stats", "mixed.upgn", "--by", "o", "--table", "lengths", "--csv").stdout))
    assert frame[["o", "games"]].to_numpy().tolist() == [["q0", 4], ["q1", 4], ["?", 1]]


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """With a few analysed games, so that every table has rows."""
    path = tmp_path_factory.mktemp("league") / "league.upgn"
    games = list(uttt.read(LEAGUE))
    analysed = [uttt.analyse(game, nodes=20_000, simulations=1) for game in games[::40]]
    uttt.write([*games, *analysed], path)
    return path


@pytest.mark.parametrize("name", TABLE_NAMES)
def test_every_table_is_the_same_from_a_file_a_frame_and_games(league, name):
    expected = uttt.table(league, name)
    assert expected.select_dtypes("number").to_numpy(float).any()
    pd.testing.assert_frame_equal(uttt.table(list(uttt.read(league)), name), expected)
    pd.testing.assert_frame_equal(uttt.table(uttt.games(league), name), expected)


@pytest.mark.parametrize("name", TABLE_NAMES)
def test_every_table_keeps_its_columns_on_little(league, name):
    columns = list(full := uttt.table(league, name))
    assert len(full) > 0
    assert list(uttt.table([], name)) == columns
    for games in ([uttt.Game()], [random_game("recursive")], [uttt.Game("d6", position="9/9/9/9/4X4/9/9/9/9 O 5")]):
        frame = uttt.table(games, name)
        assert (list(frame), set(frame.rules) - {games[0].rules}) == (columns, set())


def test_intervals():
    assert [round(float(end), 4) for end in intervals.rate(81, 263)[1:]] == [0.2553, 0.3662]
    assert intervals.score(0, 0, 5)[2] > 0.4
    assert intervals.score(10, 80, 10)[2] < intervals.score(50, 0, 50)[2]


def test_tempo():
    gifts, sends, falls = Counter(), Counter(), Counter()
    for game in GAMES:
        states, squares = game_to_tree(game).positions(), game_to_tree(game).main.squares
        for ply, square in enumerate(squares):
            board = 1 + square // 9
            won = states[ply + 1].owner(board) in (1, 2)
            falls[board] += won
            if ply + 1 < len(squares):
                sends[states[ply].turn, square % 9] += 1
            if ply and not states[ply].target:
                gifts[states[ply - 1].turn, won] += 1
    given = uttt.table(GAMES, "free-choices").head(2)
    assert given[["moves", "next_wins_board"]].to_numpy().tolist() == [
        [gifts[side, 0] + gifts[side, 1], gifts[side, 1]] for side in (0, 1)
    ]
    assert list(uttt.table(GAMES, "sends").moves) == [sends[key] for key in sorted(sends)]
    assert list(uttt.table(GAMES, "falls").won) == [falls[board] for board in range(1, 10)]
    assert uttt.table(GAMES, "lines").games.sum() == sum(game.result in ("1-0", "0-1") for game in GAMES)
    assert uttt.table(GAMES, "phases").marks[:81].sum() == sum(min(len(game.moves), 20) for game in GAMES)


def mirrored(game, symmetry):
    return uttt.Game(
        [symmetries()[symmetry][square] for square in game_to_tree(game).main.squares],
        notation="index",
        rules=game.rules,
        result=game.result,
    )


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("ply", [0, 1, 2, 30])
def test_explore(ply, exact):
    games = GAMES + [mirrored(GAMES[1], symmetry) for symmetry in range(8)]
    goal, counts = GAMES[1].position(ply)._state, Counter()
    for game in games:
        if len(game.moves) > ply:
            state = game.position(ply)._state
            same = state.with_sides_swapped() if game_to_tree(game).start.turn else state
            square = game_to_tree(game).main.squares[ply]
            images = [
                symmetries()[n][square] for n in range(1 if exact else 8) if same.mirror_image(n).key() == goal.key()
            ]
            counts.update([(GRID.square_names[min(images)], outcome(game, state.turn))] if images else [])
    found = uttt.explore(games, GAMES[1].position(ply), exact=exact).set_index("move")
    assert found[["games", "wins", "draws", "losses"]].to_dict("index") == as_tallies(counts)


def test_explore_merges_move_orders_but_not_other_targets():
    games = [uttt.Game(moves) for moves in ("d2 b4 f2 h4 d3", "f2 h4 d2 b4 d3")]
    games.append(uttt.Game("d3", position=games[0].position(4).text()))
    assert list(uttt.explore(games, "f2 h4 d2 b4").games) == [3]
    assert uttt.explore(games, games[0].position(4).text()[:-1] + "0").empty
    with pytest.raises(uttt.UtttError, match="a1 is in the bottom-left board"):
        uttt.explore(games, "e5 a1")


def test_the_fifteen_first_moves_have_names():
    assert uttt.explore([uttt.Game([square], notation="index") for square in range(81)]).name.nunique() == 15


@pytest.mark.parametrize(
    ("filters", "test"),
    [
        ({"player": "p1"}, lambda game: game.tags["X"] == "p1"),
        ({"player": ["p*", "q0"]}, lambda game: game.tags["O"] == "q0"),
        ({"player": "q1", "side": "first"}, lambda game: game.tags["O"] == "q1" and "First" in game.tags),
        ({"player": "q1", "result": "win"}, lambda game: game.tags["O"] == "q1" and game.result == "0-1"),
        ({"result": "draw", "min_plies": 60}, lambda game: game.result == "1/2-1/2" and len(game.moves) >= 60),
        ({"since": "2026-03", "until": "15 April 2026"}, lambda game: game.tags["Date"][6] in "34"),
        ({"where": {"date": "*.09.*"}, "variant": "standard"}, lambda game: game.tags["Date"][6] == "9"),
        ({"opening": "i1"}, lambda game: game.moves[:1] in (["a1"], ["a9"], ["i1"], ["i9"])),
        ({"reached": GAMES[2].position(20).text()}, lambda game: game == GAMES[2]),
    ],
)
def test_select(path, filters, test):
    assert list(uttt.select(path, **filters)) == list(filter(test, GAMES)) != []


def test_unique_and_sample(path):
    images = [mirrored(GAMES[1], symmetry) for symmetry in range(8)]
    assert list(uttt.select([*images, GAMES[2], uttt.Game(GAMES[1].moves[:-1])], unique=True))[:2] == [
        images[0],
        GAMES[2],
    ]
    sample = list(uttt.select(path, sample=10, seed=4))
    assert sample == [game for game in GAMES if game in sample] == list(uttt.select(GAMES, sample=10, seed=4))
    assert len(sample) == 10
    assert sample != list(uttt.select(path, sample=10, seed=5))


def test_frames_keep_everything_a_statistic_needs(tmp_path):
    games = [
        *GAMES[:8],
        random_game("recursive"),
        uttt.Game("d6", position="9/9/9/9/4X4/9/9/9/9 O 5", tags={"moves": "1"}),
    ]
    uttt.games(games).to_csv(tmp_path / "frame.csv", index=False)
    assert list(uttt.read(pd.read_csv(tmp_path / "frame.csv", dtype=str))) == games
    plies = uttt.plies(games)
    assert list(plies.move) == [move for game in games for move in game.moves]
    frame = uttt.games(GAMES)
    assert set(uttt.table(frame.assign(long=frame.plies > 55), "lengths", by="long").long) == {"True", "False"}
