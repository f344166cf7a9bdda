"""The match runner, with real processes. Only a bot that never answers is given a short clock."""

import json
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from support import ROOT, UTTT, heed_signals, saved

import uttt_notation as uttt
from uttt_notation.matches.clocks import TimeControl
from uttt_notation.matches.codingame import CodinGame
from uttt_notation.matches.riddles import Riddles

PLENTY = 20_000


def faulty(*words):
    return shlex.join([sys.executable, "-I", "-S", str(ROOT / "tests/faulty_bot.py"), *map(str, words)])


def lowest(position):
    return position.legal_moves[0]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def signed(file):
    return [int(pid) for pid in file.read_text().split()] if file.exists() else []


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_example_bot_plays_and_its_figures_are_kept():
    bot = shlex.join([sys.executable, "-S", str(ROOT / "examples/bot.py")])
    games = uttt.match({"mine": bot, "other": "random"}, 2, move_time=PLENTY)
    assert [(game.tags["X"], game.rules, game.finished) for game in games] == [
        ("mine", "most-boards", True),
        ("other", "most-boards", True),
    ]
    own = uttt.plies(games, positions=True).query("player == 'mine'")
    assert own.choices.tolist() == [len(uttt.Position(text).legal_moves) for text in own.position]
    assert (own.time_ms >= 0).all()


@pytest.mark.parametrize(
    ("fault", "termination", "cause"),
    [
        ("crash", "abandoned", "exit code 1"),
        ("signal", "abandoned", "Abort"),
        ("lines", "illegal move", "'thinking', and not a move"),
        ("bytes", "illegal move", "not a move"),
        ("twice", "illegal move", "before it was asked"),
    ],
)
def test_a_failing_bot_loses_only_its_games(fault, termination, cause):
    games = uttt.match({"bad": faulty(fault), "good": lowest}, 2, move_time=PLENTY)
    assert [(game.result, len(game.moves), game.tags["Termination"]) for game in games] == [
        ("0-1", 2, termination),
        ("1-0", 3, termination),
    ]
    assert cause in games[1].tags["Fault"]
    assert uttt.loads("\n".join(map(str, games))) == games


@pytest.mark.parametrize("fault", ["hang", "line", "errors", "unflushed"])
def test_a_bot_that_never_answers_loses_on_time(fault):
    [game] = uttt.match({"bad": faulty(fault), "good": lowest}, 1, move_time=60)
    assert (game.result, game.tags["Termination"]) == ("0-1", "time forfeit")
    assert len(game.tags.get("LastWords", "")) <= 1000


def test_last_words_are_kept_as_text():
    with pytest.warns(uttt.ReadWarning, match="its last words: ideas"):
        [game] = uttt.match({"bad": faulty("crash"), "good": lowest}, 1, move_time=PLENTY)
    assert game.tags["LastWords"] == "out of | ideas \ufffd[31m"


def test_talking_is_no_fault():
    [game] = uttt.match({"a": faulty("talker"), "b": faulty("chatty")}, 1, move_time=PLENTY)
    assert (game.finished, game.comments[1][1]) == (True, "good luck } [X")


@pytest.mark.parametrize(("fault", "termination"), [("children", None), ("orphans", "abandoned")])
def test_children_end_with_their_game(tmp_path, fault, termination):
    [game] = uttt.match({"a": faulty(fault, tmp_path / "pids"), "b": lowest}, 1, move_time=1500)
    assert (game.tags.get("Termination"), len(signed(tmp_path / "pids"))) == (termination, 3)
    wait_until(lambda: all(map(is_gone, signed(tmp_path / "pids"))))


@pytest.mark.parametrize(("sent", "name"), [(signal.SIGKILL, "games.upgn"), (signal.SIGINT, "games.parquet")])
def test_a_match_that_is_ended_leaves_its_games_and_no_process(tmp_path, sent, name):
    """The third game hangs. When the match is resumed, that player is another program."""
    output, pids = tmp_path / name, tmp_path / "pids"
    common = ["--games", "2", "--move-time", "200000", "--rules", "standard", "-j", "1", "-o", output]
    command = [UTTT, "match", "a=random", "b=random", f"c={faulty('hang', pids)}", *common]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=heed_signals
    ) as runner:
        wait_until(lambda: len(signed(pids)) == 3)
        runner.send_signal(sent)
    assert runner.returncode == (130 if sent == signal.SIGINT else -9)
    wait_until(lambda: all(map(is_gone, signed(pids))))
    kept = list(uttt.read(next(tmp_path.glob("*.upgn"))))
    games = uttt.match(dict.fromkeys("abc", "random"), 2, move_time=200_000, output=output, resume=True)
    assert (len(kept), games[:2], [game.tags["Round"] for game in games]) == (2, kept, list("123456"))
    assert (list(uttt.read(output)), {path.name for path in tmp_path.iterdir()}) == (games, {name, "pids"})


@pytest.mark.parametrize("name", ["games.upgn", "games.jsonl"])
def test_a_game_cut_short_on_disk_is_played_again(tmp_path, name):
    players, output = {"a": "random", "b": "search-10"}, tmp_path / name
    whole = uttt.match(players, 4, output=output, concurrency=2)
    output.write_bytes(output.read_bytes()[:-200])
    again = uttt.match(players, 4, output=output, resume=True)
    assert (again[:3], again[3].moves) == (whole[:3], whole[3].moves)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["a=random", "b=random"], "add --resume"),
        (["b=random", "a=random", "--resume"], "round 1 has X 'a'"),
        (["a=random", "b=random", "--resume", "--rules", "lose-turn"], "not under lose-turn"),
        (["a=random", "b=random", "--resume", "--games", "2"], "raise --games"),
    ],
)
def test_games_on_disk_are_never_lost(cli, words, cause):
    cli("match", "a=random", "b=random", "--games", 4, "-o", "games.upgn")
    before = Path("games.upgn").read_text()
    assert cause in cli("match", *words, "-o", "games.upgn", code=2).stderr
    assert Path("games.upgn").read_text() == before


def test_another_file_is_not_resumed(cli, tmp_path):
    saved(tmp_path, "1. e5 d6 *")
    assert "not one of this match" in cli("match", "random", "5", "-o", "games.upgn", "--resume", code=2).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["a=./nothing", "b=random"], "./nothing cannot be started"),
        (["a=uci:bot", "b=random"], "the protocols are"),
        (["a='open", "b=random"], "no closing quotation"),
        (["a=random", "A=random"], "name of its own"),
        (["a=random"], "two players"),
        ([f"a={faulty('none')}", "b=random", "--rules", "lose-turn"], "cannot tell it of lost turns"),
        (["a=random", "b=random", "--clock", "1:00"], "10000+100"),
        (["a=random", "b=random", "--resume"], "name one"),
        (["a=random", "b=random", "c=random", "--sprt", "0", "5"], "two players"),
    ],
)
def test_what_cannot_be_played_is_refused(cli, words, cause):
    assert cause in cli("match", *words, code=2).stderr


def test_games_come_in_order_and_the_verdict_beside_them(cli):
    done = cli("match", "slow=search-200", "fast=random", "other=random", "--games", 3, "--gauntlet", "-j", 4)
    pairings = [(game.tags["X"], game.tags["O"]) for game in uttt.loads(done.stdout)]
    pairs = [("slow", "fast"), ("fast", "slow"), ("slow", "other"), ("other", "slow")]
    assert pairings == [*pairs, ("slow", "fast"), ("slow", "other")]
    assert "slow against other" in done.stderr


def test_an_sprt_stops_when_compare_would_decide(cli):
    [row] = cli("match", "a=search-30", "b=random", "--sprt", 0, 200, "-j", 1, "-o", "games.upgn", "--json").rows
    games = list(uttt.read("games.upgn"))
    verdicts = [uttt.compare(some, sprt=(0, 200)).verdict.item() for some in (games[:-2], games)]
    assert (row["verdict"], verdicts, 2 * row["pairs"]) == ("H1", ["continue", "H1"], len(games))
    assert row["by_player"]["b"]["losses"]["on the board"] == row["wins"]


def test_a_pair_shares_its_opening(tmp_path):
    openings = saved(tmp_path, '1. a9 b8 *\n\n[FEN "9/9/9/9/4X4/9/9/9/9 O 5"]\n\n1. d6 *')
    with pytest.warns(uttt.ReadWarning, match="repeat"):
        games = uttt.match({"a": "random", "b": lowest}, 6, openings=openings)
    assert [(game.moves[0], "FEN" in game.tags) for game in games[::2]] == [("a9", False), ("d6", True), ("a9", False)]
    assert [game.tags["Opening"] for game in games[::2]] == [game.tags["Opening"] for game in games[1::2]]


def test_a_bot_that_cannot_take_openings_does_not_forfeit():
    with pytest.warns(uttt.ReadWarning, match="a ignores the list of legal moves"):
        [game] = uttt.match({"a": faulty("centre"), "b": lowest}, 1, openings=uttt.Game("a9 b8"), move_time=PLENTY)
    assert (game.moves[0], game.finished, "Opening" in game.tags) == ("e5", True, False)


def test_a_function_that_fails_loses():
    games = uttt.match({"a": lambda position: 1 / 0, "b": lambda position: "z0"}, 2)
    assert [game.tags["Termination"] for game in games] == ["abandoned", "illegal move"]
    assert "ZeroDivisionError" in games[0].tags["LastWords"]


@pytest.mark.parametrize(
    ("fault", "code", "said"),
    [("none", 0, "legal moves in time"), ("exchanged", 1, "row and column exchanged"), ("crash", 1, "    out of")],
)
def test_check_explains(cli, fault, code, said):
    assert said in cli("match", f"a={faulty(fault)}", "--check", "--move-time", PLENTY, code=code).stdout


@pytest.mark.parametrize(
    ("clock", "left"),
    [
        (CodinGame.clock(TimeControl(100, None, 0)), [1000, 100, 100]),
        (Riddles.clock(TimeControl(100, None, 0)), [10_000, 10_000, 9950]),
        (TimeControl(100, 500, 0).clock(), [500, 590, 540]),
    ],
)
def test_clocks(clock, left):
    seen = [clock.left]
    for spent in (10, 150):
        clock.spend(spent)
        seen.append(clock.left)
    assert seen == left


@pytest.mark.parametrize(("protocol", "rules"), [("ugi", "open-boards"), ("riddles", "lose-turn"), ("codingame", None)])
def test_our_engine_plays_over_each_protocol(protocol, rules):
    engine = f"{protocol}:{shlex.quote(UTTT)} engine --protocol {protocol} --move-time 2"
    position = None if protocol == "codingame" else "9/9/9/3O5/4X4/9/9/9/9 X 7"
    opening = uttt.Game("b8", position=position)
    [game] = uttt.match({"a": "random", "b": engine}, 1, rules=rules, openings=opening, clock="60000+1000")
    assert (game.moves[0], game.finished, game.result) == ("b8", True, "0-1")


def test_our_engine_answers_ugi_at_any_time():
    script = "ugi\nposition fen 9/9/9/9/4x4/9/9/9/9 o 1 e5 moves d6\nquery p1turn\nquery result\ngo infinite\nisready\n"
    script += "stop\nposition startpos moves e5 e5\ngo nodes 10\n"
    lines = subprocess.run([UTTT, "engine"], input=script, capture_output=True, text=True, check=True).stdout.split(
        "\n"
    )
    assert lines[3:7] == ["ugiok", "response true", "response none", "readyok"]
    assert lines[8].removeprefix("bestmove ") in uttt.Game("e5 d6").position().legal_moves
    assert lines[9:] == ["info string e5 is not a legal move in this game", "bestmove 0000", ""]


def test_what_a_ugi_bot_says_is_kept(tmp_path):
    info = "info depth 3 score cp -5 pv d6 b8\\ninfo string sure\\ninfo multipv 2 score cp -90\\nbestmove e5 ponder d6"
    replies = json.dumps({"ugi": "ugiok", "isready": "readyok", "go": info}).replace("\\\\", "\\")
    bot = saved(tmp_path, f"import sys\nfor line in sys.stdin: print({replies}.get(line.split()[0], ''))", "bot.py")
    [game] = uttt.match({"a": f"ugi:{shlex.join([sys.executable, '-u', str(bot)])}", "b": lowest}, 1, move_time=PLENTY)
    first = game.plies[0]
    assert (first.figures | {"time_ms": 0}, first.comments[1]) == (
        {"depth": 3, "score": -5, "pv": "d6 b8", "time_ms": 0},
        "sure",
    )
