"""CodinGame replays. The shape is taken from a client's type declarations and the referee's source."""

import re
from itertools import chain
from typing import Any

from ...game.rules import parse_rules
from ...game.state import DRAW, O_WINS, RESULTS, X_WINS
from ...kernel import reading as kernel
from ...kernel.reading import Ruling, Syntax
from ...notations.lexicon import NOTATION_NUMBERS
from ...records.listed import comment_item, listed
from ...records.written import Fault, Written
from ...referee.detect import bare_entries
from ..base import Format, Games
from ..jsons import games
from ..jsons.values import JsonValues
from ..source import Source

_RULES = parse_rules("most-boards")
_FORFEIT = -1


def recognise(source: Source) -> bool:
    has_frames = '"frames"' in source.head and re.search(r'"frames"\s*:\s*\[\s*\{', source.head) is not None
    return has_frames and games.recognise(source)


def read(source: Source) -> Games:
    for value, located in chain.from_iterable(JsonValues(source, lambda value: True).runs()):
        game = located()
        for replay in value if isinstance(value, list) else [value]:
            yield game if game.fault else _game(replay, game.line, source)


def _game(replay: Any, line: int | None, source: Source) -> Written:
    try:
        for wrapper in ("success", "gameResult"):
            replay = replay.get(wrapper, replay)
        for key in replay.keys() - {"frames", "scores", "agents", "gameId"}:
            source.not_read(key)
        frames = [frame for frame in replay["frames"] if frame.get("agentId") in (0, 1)]
        tags = {name: str(value) for name, value in _tags(replay, frames).items() if value is not None}
        moves = _moves(frames, replay.get("scores"))
    except (KeyError, TypeError, AttributeError, ValueError):
        return Written(line=line, fault=Fault("syntax", "a replay needs frames, each with an agentId and its stdout"))
    return Written(list(tags), list(tags.values()), moves, line=line, closed=True, notations=("row-col",))


def _tags(replay: dict[str, Any], frames: list[Any]) -> dict[str, Any]:
    tags = {"GameID": replay.get("gameId"), "First": "O" if frames and frames[0]["agentId"] else "X"}
    for place, agent in enumerate(replay.get("agents") or []):
        names = (agent.get("codingamer") or {}).get("pseudo"), (agent.get("arenaboss") or {}).get("nickname")
        tags["O" if agent.get("index", place) else "X"] = names[0] or names[1] or agent.get("name")
    if scores := replay.get("scores"):
        x, o = map(float, scores)
        tags["Result"] = RESULTS[DRAW if x == o else X_WINS if x > o else O_WINS]
        tags["Termination"] = "forfeit" if _FORFEIT in scores else None
    return tags


def _moves(frames: list[Any], scores: Any) -> str:
    """The illegal or unreadable last output of a bot that forfeits is no move."""
    turns = [_turn(frame.get("stdout") or "") for frame in frames]
    if scores and frames and scores[int(frames[-1]["agentId"])] == _FORFEIT:
        entries = bare_entries(["".join(turns[:-1]), "".join(turns)], Syntax.LISTED, _RULES.bits)
        entries.setups["notation"] = NOTATION_NUMBERS["row-col"]
        before, after = kernel.referee(entries).verdicts["ruling"] == Ruling.LEGAL
        if before and not after:
            turns.pop()
    return "".join(turns)


def _turn(output: str) -> str:
    """A move, and what the bot said after it, as listed text."""
    match = re.match(r"\s*([0-9]+) +([0-9]+)\b(.*)", output)
    if match is None:
        return listed([re.sub(r"\W+", "_", output.strip()[:40]) or "no_output"])
    return listed([f"{match[1]},{match[2]}", *([comment_item(match[3])] if match[3].strip() else [])])


FORMAT = Format(
    "codingame",
    "CodinGame replay JSON; most-boards rules",
    '{"frames": [{"agentId": 0, "stdout": "4 4"}], ...}',
    (),
    recognise,
    read,
    rules=_RULES,
)
