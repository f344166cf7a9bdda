"""CodinGame replays. The shape is taken from a client's type declarations and the referee's source."""

import re
from collections.abc import Iterator
from typing import Any

from ..game.rules import parse_rules
from ..game.state import RESULTS, State
from ..notations.moves import NOTATIONS
from ..record import Fault, Move, Record, Tag, clean_comment
from . import json_games
from .base import Format
from .json_stream import Item, JsonStream
from .movetext import refuse
from .source import Source

_RULES = parse_rules("most-boards")
_FORFEIT = -1


def read(source: Source) -> Iterator[Record]:
    for item in JsonStream(source, lambda value: True):
        record = Record(line=item.line, notation="row-col", notations=("row-col",), closed=not item.fault)
        try:
            yield refuse(record, item.fault) if item.fault else _fill(record, item, source)
        except (KeyError, TypeError, AttributeError, ValueError):
            yield refuse(record, Fault("syntax", "a replay needs frames, each with an agentId and its stdout"))


def _fill(record: Record, item: Item, source: Source) -> Record:
    replay: dict[str, Any] = item.value
    for wrapper in ("success", "gameResult"):
        replay = replay.get(wrapper, replay)
    for key in replay.keys() - {"frames", "scores", "agents", "gameId"}:
        source.not_read(key)
    turns = [
        (frame["agentId"], frame.get("stdout") or "") for frame in replay["frames"] if frame.get("agentId") in (0, 1)
    ]
    starter = int(turns[0][0]) if turns else 0
    scores = replay.get("scores")

    for _, output in turns:
        match = re.match(r"\s*([0-9]+ +[0-9]+)\b(.*)", output)
        move = Move(text=re.sub(" +", ",", match[1]) if match else output.strip()[:40] or "no output")
        move.comments += [clean_comment(match[2])] if match and match[2].strip() else []
        record.main.moves.append(move)
    if scores and turns and scores[int(turns[-1][0])] == _FORFEIT and not _ends_legally(record):
        record.main.moves.pop()

    tags = {"GameID": replay.get("gameId"), "First": "XO"[starter]}
    for place, agent in enumerate(replay.get("agents") or []):
        names = (agent.get("codingamer") or {}).get("pseudo"), (agent.get("arenaboss") or {}).get("nickname")
        tags["O" if agent.get("index", place) else "X"] = names[0] or names[1] or agent.get("name")
    if scores:
        x, o = map(float, scores)
        tags["Result"] = RESULTS[1 if x > o else 2 if o > x else 3]
        tags["Termination"] = "forfeit" if _FORFEIT in scores else None
    record.written_tags = [Tag(name, str(value), item.line) for name, value in tags.items() if value is not None]
    return record


def _ends_legally(record: Record) -> bool:
    state = State(_RULES)
    for move in record.main.moves:
        square = NOTATIONS["row-col"].read(move.text)
        if square is None or state.fault(square):
            return move is not record.main.moves[-1]
        state = state.play(square)
    return True


FORMAT = Format(
    "codingame",
    "CodinGame replay JSON; most-boards rules",
    '{"frames": [{"agentId": 0, "stdout": "4 4"}], ...}',
    (),
    lambda source: json_games.recognise(source) and re.search(r'"frames"\s*:\s*\[\s*\{', source.head_text) is not None,
    read,
    rules=_RULES,
)
