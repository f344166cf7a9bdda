"""CodinGame's replays and local logs. The shape is taken from a client's type declarations and the referee's source."""

import re
from itertools import chain, zip_longest
from typing import Any

from ...game.rules import parse_rules
from ...game.state import DRAW, NO_RESULT, O_WINS, RESULTS, X_WINS
from ...kernel import reading as kernel
from ...kernel.reading import Status, Syntax
from ...notations.numbering import NOTATION_NUMBERS
from ...records.move_list import MARK, TERMINATOR, comment_item, make_move_list
from ...records.raw_games import GameError, RawGame
from ...referee.notation_detection import make_kernel_games
from ..base import Format, RawGames
from ..json_games import reader
from ..json_games.values import JsonValues
from ..source import Source

_RULES = parse_rules("most-boards")
_FORFEIT = -1
_SIGN = re.compile(r'"frames"\s*:\s*\[\s*\{|"(outputs|errors)"\s*:\s*\{\s*"(0|1|referee)"\s*:\s*\[')
_WOOD = "this is plain tic-tac-toe on three by three, as CodinGame's wood league plays it"


def recognise(source: Source) -> bool:
    return _SIGN.search(source.head) is not None and reader.recognise(source)


def read(source: Source) -> RawGames:
    for value, located in chain.from_iterable(JsonValues(source, lambda value: True).runs()):
        game = located()
        for replay in value if isinstance(value, list) else [value]:
            yield game if game.error else _game(replay, game.line, source)


def _game(replay: Any, line: int | None, source: Source) -> RawGame:
    try:
        for wrapper in ("success", "gameResult"):
            replay = replay.get(wrapper, replay)
        is_local = "outputs" in replay
        if is_local:
            replay = _as_replay(replay)
        for key in replay.keys() - {"frames", "scores", "agents", "gameId"}:
            source.not_read(key)
        frames = [frame for frame in replay["frames"] if frame.get("agentId") in (0, 1)]
        tags = {name: str(value) for name, value in _tags(replay, frames).items() if value is not None}
        moves = _moves(frames, replay.get("scores"))
        if is_local and "Termination" in tags:
            tags["Termination"] = _kind_of_forfeit(frames, replay["scores"])
    except (KeyError, TypeError, AttributeError, ValueError):
        return RawGame(
            line=line, error=GameError("syntax", "a replay needs frames, each with an agentId and its stdout")
        )
    if _is_wood_league(moves):
        return RawGame(line=line, error=GameError("syntax", _WOOD))
    return RawGame(list(tags), list(tags.values()), moves, line=line, is_complete=True, notations=("row-col",))


def _as_replay(log: dict[str, Any]) -> dict[str, Any]:
    """The game.json of a local run has an entry a frame for each seat, which is null off that seat's turn."""
    outputs = zip_longest(*(log["outputs"][seat] for seat in "01"))
    frames = [
        {"agentId": seat, "stdout": text} for pair in outputs for seat, text in enumerate(pair) if text is not None
    ]
    scores = [log["scores"][seat] for seat in "01"] if log.get("scores") else None
    return {"frames": frames, "scores": scores, "agents": log.get("agents")}


def _kind_of_forfeit(frames: list[Any], scores: list[int]) -> str:
    """A bot that ran out of time has no last output."""
    has_answered = frames and scores[frames[-1]["agentId"]] == _FORFEIT and frames[-1]["stdout"].strip()
    return "illegal move" if has_answered else "time forfeit"


def _is_wood_league(moves: str) -> bool:
    """No game of ours starts with so many moves in the top-left board."""
    squares = [item for item in moves.split(TERMINATOR)[:-1] if not item.startswith(MARK)]
    return 5 <= len(squares) <= 9 and all(re.fullmatch("[0-2],[0-2]", square) for square in squares)


def _tags(replay: dict[str, Any], frames: list[Any]) -> dict[str, Any]:
    tags = {"GameID": replay.get("gameId"), "First": "O" if frames and frames[0]["agentId"] else "X"}
    for place, agent in enumerate(replay.get("agents") or []):
        names = (agent.get("codingamer") or {}).get("pseudo"), (agent.get("arenaboss") or {}).get("nickname")
        tags["O" if agent.get("index", place) else "X"] = names[0] or names[1] or agent.get("name")
    if scores := replay.get("scores"):
        x, o = map(float, scores)
        result = X_WINS if x > o else O_WINS if o > x else NO_RESULT if x == _FORFEIT else DRAW
        tags["Result"] = RESULTS[result]
        tags["Termination"] = "forfeit" if _FORFEIT in scores else None
    return tags


def _moves(frames: list[Any], scores: Any) -> str:
    """The illegal or unreadable last output of a bot that forfeits is no move."""
    turns = [_turn(frame.get("stdout") or "") for frame in frames]
    if scores and frames and scores[int(frames[-1]["agentId"])] == _FORFEIT:
        entries = make_kernel_games(["".join(turns[:-1]), "".join(turns)], Syntax.MOVE_LIST, _RULES.bits)
        entries.options["notation"] = NOTATION_NUMBERS["row-col"]
        before, after = kernel.referee(entries).verdicts["status"] == Status.LEGAL
        if before and not after:
            turns.pop()
    return "".join(turns)


def _turn(output: str) -> str:
    """A move, and what the bot said after it, as listed text."""
    match = re.match(r"\s*([0-9]+) +([0-9]+)\b(.*)", output)
    if match is None:
        return make_move_list([re.sub(r"\W+", "_", output.strip()[:40]) or "no_output"])
    return make_move_list([f"{match[1]},{match[2]}", *([comment_item(match[3])] if match[3].strip() else [])])


FORMAT = Format(
    "codingame",
    "CodinGame replay JSON; most-boards rules",
    '{"frames": [{"agentId": 0, "stdout": "4 4"}], ...}',
    (),
    recognise,
    read,
    rules=_RULES,
)
