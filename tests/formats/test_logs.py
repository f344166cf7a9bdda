"""Tests of reading the logs of CodinGame, Riddles.io and OpenSpiel, and logs of positions."""

import json

import pytest
from helpers.known_games import GAMES, NAMES, assert_same_games, board_snapshots
from helpers.one_game import GAME, ROWS_AND_COLUMNS
from support import random_game

import uttt_notation as uttt
from uttt_notation.api.game import game_to_tree


def codingame_local_log(outputs, scores):
    """Return the log that CodinGame's local runner writes for these outputs of the two bots."""
    outputs_by_player = {
        str(player): [None, *(text if ply % 2 == player else None for ply, text in enumerate(outputs))]
        for player in (0, 1)
    }
    return json.dumps(
        {"errors": {"0": [], "1": []}, "outputs": outputs_by_player, "scores": dict(zip("01", scores, strict=True))}
    )


@pytest.mark.parametrize("last", ["9 9", "oops", "", "{} {}".format(*ROWS_AND_COLUMNS[0])])
def test_a_codingame_replay_may_end_in_a_forfeit(last):
    outputs = [f"{row} {column} hello\n" for row, column in ROWS_AND_COLUMNS[:4]] + [last]
    frames = [{"agentId": -1}] + [{"agentId": ply % 2, "stdout": text} for ply, text in enumerate(outputs)]
    [game] = uttt.loads(json.dumps({"frames": frames, "scores": [-1, 0]}))
    assert (game.moves, game.result, game.rules, game.comments[1]) == (GAME.moves[:4], "0-1", "most-boards", ["hello"])


@pytest.mark.parametrize("symbols", ["012", ".01"])
@pytest.mark.parametrize("side", [0, 1])
def test_a_riddles_log_is_read_from_either_side(symbols, side):
    field, lines = [symbols[0]] * 81, ["settings player_names Ada,Ben"]
    for ply, (row, column) in enumerate(ROWS_AND_COLUMNS[: 21 + side]):
        if ply % 2 == side:
            lines += [f"update game field {','.join(field)}", f'Output from your bot: "place_move {column} {row}"']
        field[9 * row + column] = symbols[1 + ply % 2]
    assert uttt.loads("\n".join(lines * 2)) == [uttt.Game(GAME.moves[: 21 + side], tags={"X": "Ada", "O": "Ben"})] * 2


def test_openspiel_reads_what_we_write_and_we_what_it_writes(tmp_path):
    pyspiel = pytest.importorskip("pyspiel", reason="open_spiel comes with the dev extra")
    uttt.write(GAME, path := tmp_path / "state", to="openspiel")
    game, state = pyspiel.deserialize_game_and_state(path.read_text())
    assert state.is_terminal()
    assert uttt.loads(pyspiel.serialize_game_and_state(game, state)) == [GAME]


def test_a_position_that_does_not_follow_starts_a_new_game():
    lines = [f"thinking...\n\x1b[1m{GAME.position(ply).text('ultimattt')}\x1b[0m" for ply in (0, 1, 2, 9, 10)]
    first, second = uttt.loads("\n".join(lines))
    assert (first.moves, second.moves, second.position(0)) == (GAME.moves[:2], GAME.moves[9:10], GAME.position(9))


def test_positions_under_an_unnamed_variant_are_not_misread(tmp_path):
    uttt.write(random_game("lose-turn", 1), path := tmp_path / "list", to="positions")
    assert uttt.validate(path).legal_under[0] == ["lose-turn"]


@pytest.mark.parametrize(
    ("last", "termination"), [(["0 0\n"], "illegal move"), ([""], "time forfeit"), ([], "time forfeit")]
)
def test_codingames_local_log_distinguishes_timeouts_from_illegal_moves(last, termination):
    [game] = uttt.loads(codingame_local_log(["4 4\n", "3 5\n", *last], (-1, 0)))
    assert (game.moves, game.result, game.tags["Termination"]) == (["e5", "f6"], "0-1", termination)


def test_a_game_of_codingames_wood_league_is_refused_by_name():
    with pytest.raises(uttt.InvalidGame, match="wood league"):
        uttt.loads(codingame_local_log(["1 1", "0 0", "0 1", "2 2", "2 1"], (1, 0)))


def test_the_riddles_wrappers_result_has_the_whole_game():
    states = [
        {"field": ",".join(str(cell + extra) for cell in board)}
        for board in board_snapshots(GAMES[1])
        for extra in (16, 8)
    ]
    game = {"winner": 1, "settings": {"players": {"names": NAMES[0]}}, "states": states}
    assert_same_games(uttt.loads(json.dumps({"details": "{}", "game": json.dumps(game)})), True, GAMES[1:2])


def test_a_bots_own_log_may_start_late_and_gets_a_warning_about_lost_games():
    fields = [",".join(board) for board in board_snapshots(GAMES[0], ".01")[10:15:2]]
    target = game_to_tree(GAMES[0]).positions()[10].target
    macroboard = ",".join("-1" if board == target else "." for board in range(1, 10))
    with pytest.warns(uttt.ReadWarning, match="games that it lost"):
        [game] = uttt.loads(
            "".join(f"update game field {field}\nupdate game macroboard {macroboard}\n" for field in fields)
        )
    assert (game.position(0), game.moves) == (GAMES[0].position(10), GAMES[0].moves[10:14])
