"""`uttt ratings` prints the Elo ratings of the players in a collection."""

import re
from typing import Annotated

from uttt_notation.basics.errors import UtttError
from uttt_notation.collection.players import Ratings, compute_ratings

from ..console import print_json, print_rows
from ..options import AsJson, Files, FilterFlags, ReadFlags, Scheduler, TopPlayers, flag
from ..player_tables import print_ratings
from ..session import open_session


def ratings(
    files: Files,
    read_flags: ReadFlags,
    filter_flags: FilterFlags,
    top: TopPlayers = 100,
    anchor: Annotated[
        str | None, flag("--anchor", "NAME=ELO", "Give this player this rating. By default the ratings average 0.")
    ] = None,
    as_json: AsJson = False,
    scheduler: Scheduler = None,
) -> None:
    """Compute Elo ratings with 95% intervals, the advantage of starting, and a cross-table.

    \b
    uttt ratings league.upgn
    uttt ratings league.upgn --anchor random=1000
    uttt ratings runs/ --tags-from-path "{X}-vs-{O}/*" --on-illegal forfeit
    """
    parsed_anchor = None if anchor is None else _parse_anchor(anchor)
    with open_session(files, read_flags, filter_flags, scheduler) as session:
        groups = compute_ratings(session.collection, parsed_anchor)
        session.finish_reading(bool(groups))
        if groups and all(group.fit.players.empty for group in groups.values()):
            raise UtttError(
                "no game has a result and two different named players; --tag and --tags-from-path can name them"
            )
        for (rules, _), group in groups.items():
            illegal_moves = session.collection.illegal_moves_by_player(rules)
            if as_json:
                _print_as_json(str(rules), group, illegal_moves)
            elif len(group.fit.players):
                print_ratings(f"Ratings under {rules} rules", group, top)
                _print_illegal_moves(illegal_moves, top)


def _parse_anchor(text: str) -> tuple[str, float]:
    match = re.fullmatch(r"(.+?) *= *([-+]?[0-9]{1,9}(?:\.[0-9]*)?)", text.strip())
    if match is None:
        raise UtttError(f"--anchor needs a player and their rating, such as v1=1500, not {text!r}")
    return match[1], float(match[2])


def _print_as_json(rules: str, group: Ratings, illegal_moves: dict[str, int]) -> None:
    for row in group.with_failures(group.fit.players).to_dict("records"):
        row["illegal"] = illegal_moves.get(row["player"], 0)
        row["rules"] = rules
        row["first_move_advantage"] = group.fit.advantage
        print_json(row)


def _print_illegal_moves(counts: dict[str, int], max_players: int) -> None:
    if counts:
        rows = [[player, f"{count:,}"] for player, count in list(counts.items())[:max_players]]
        print_rows(["player", "games"], rows, "Games with an illegal move, by who made it", [False, True])
