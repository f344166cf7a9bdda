"""Lists the result of every game, round by round, for the hand-out that a report becomes when it has few games."""

from typing import NamedTuple

from ..basics.text import shorten_text
from ..game.state import SIDES
from ..stats.report_data import ReportData
from ..stats.standings import parse_round

# Both are indexed by result.
_SCORES = ("no result", "1–0", "0–1", "½–½")
_WINNERS = ("", "X", "O", "")
_NO_ROUND = ""


class ResultLine(NamedTuple):
    """One game in the list of results."""

    x_name: str
    o_name: str
    score: str
    # "X" or "O", or "" if nobody won.
    winner: str
    # The game's index on the page's board, or None if the game has no moves to show.
    game_index: int | None


class RoundResults(NamedTuple):
    heading: str
    results: list[ResultLine]


def group_by_round(data: ReportData) -> tuple[list[RoundResults], list[str]]:
    """Return the rounds in order, and the heading of each game's round, in the order of the games.

    Games with no round come last, as "Other games". If no game has a round, there is one group with no heading.
    """
    round_names = data.rounds.names()
    rounds = {name: RoundResults(_round_heading(name), []) for name in round_names}
    rounds[_NO_ROUND] = RoundResults("Other games" if round_names else "", [])

    games = data.sample.games()
    game_headings = []
    for index, (tags, result) in enumerate(zip(games.tag_table().as_dicts(), games["result"].tolist(), strict=True)):
        group = rounds[parse_round(tags.get("Round", "")) if round_names else _NO_ROUND]
        x_name, o_name = (shorten_text(tags.get(side, side), 30) for side in SIDES)
        game_index = index if games.plies[index] else None
        group.results.append(ResultLine(x_name, o_name, _SCORES[result], _WINNERS[result], game_index))
        game_headings.append(group.heading)
    return [group for group in rounds.values() if group.results], game_headings


def _round_heading(name: str) -> str:
    return f"Round {name}" if name.isdigit() else shorten_text(name)
