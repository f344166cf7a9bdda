"""Every game of a hand-out, round by round."""

from typing import NamedTuple

from ..basics.text import shorten_text
from ..game.state import SIDES
from ..stats.report_data import ReportData
from ..stats.standings import round_of

_RESULTS = ("no result", "1–0", "0–1", "½–½")


class Result(NamedTuple):
    """`winner` is X, O or "". `game` is its place on the board, if it has moves to show."""

    x: str
    o: str
    result: str
    winner: str
    game: int | None


class Round(NamedTuple):
    heading: str
    results: list[Result]


def by_round(study: ReportData) -> tuple[list[Round], list[str]]:
    """The rounds, and a heading for each game. With no rounds there is one with no heading."""
    names, games = study.rounds.names(), study.sample.games()
    rounds = {name: Round(_heading(name, has_rounds=bool(names)), []) for name in (*names, "")}
    headings = []
    for place, (tags, result) in enumerate(zip(games.tag_table().as_dicts(), games["result"].tolist(), strict=True)):
        own = rounds[round_of(tags.get("Round", "")) if names else ""]
        x, o = (shorten_text(tags.get(side, side), 30) for side in SIDES)
        own.results.append(
            Result(x, o, _RESULTS[result], ("", *SIDES, "")[result], place if games.plies[place] else None)
        )
        headings.append(own.heading)
    return [each for each in rounds.values() if each.results], headings


def _heading(name: str, has_rounds: bool) -> str:
    return f"Round {name}" if name.isdigit() else shorten_text(name) or "Other games" * has_rounds
