"""Computes ratings, standings and head-to-head comparisons, and adds the notes that say how far to trust them."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from ..basics.errors import UtttError
from ..basics.text import format_count, join_names
from ..game.rules import Rules
from ..game.state import NO_RESULT
from ..records.batch import NONE, Batch
from ..stats.accumulators import FieldAccumulator, GroupKey
from ..stats.head_to_head import HeadToHead
from ..stats.losses import Losses, count_failures, describe_failures
from ..stats.pairings import Pairings, are_named
from ..stats.ratings import RatingFit, fit_ratings
from ..stats.repeated_games import RepeatedGames, describe_repeats
from ..stats.similar_names import describe_similar_names, find_similar_names
from ..stats.sprt import Sprt
from ..stats.versions import Programs
from .club import Club
from .collection import Collection
from .tournament import TournamentData, read_tournament

_MAX_SIMILAR_NAMES = 10


class Ratings(NamedTuple):
    """The ratings of one rule set, and the counted results that they were fitted to."""

    fit: RatingFit
    results: pd.DataFrame
    failures: "pd.Series[int]"  # by player, the games lost on time, by an illegal move or by a crash
    starting_caveat: str | None  # the reason why the fitted advantage is not that of starting an ordinary game

    def with_failures(self, players: pd.DataFrame) -> pd.DataFrame:
        """Return a table of these players with the further column `failures`."""
        return players.assign(failures=self.failures.reindex(players.player, fill_value=0).to_numpy(int))


@dataclass
class _RatingData(FieldAccumulator):
    pairings: Pairings
    repeats: RepeatedGames
    losses: Losses
    programs: Programs

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules) -> "_RatingData":
        return cls(
            Pairings.from_batch(batch, rules),
            RepeatedGames(batch),
            Losses.from_batch(batch, rules),
            Programs.from_batch(batch),
        )


@dataclass
class _ComparisonData(FieldAccumulator):
    head_to_head: HeadToHead
    losses: Losses
    programs: Programs

    @classmethod
    def from_batch(cls, batch: Batch, rules: Rules, players: tuple[str, str] | None) -> "_ComparisonData":
        return cls(
            HeadToHead.from_batch(batch, rules, players), Losses.from_batch(batch, rules), Programs.from_batch(batch)
        )


def note_similar_names(collection: Collection, all_pairings: list[Pairings]) -> list[str]:
    """Add a note for each pair of names that may be one player, such as "Dev" and "Dev Patel". Returns the notes."""
    if not all_pairings:
        return []
    pairs = find_similar_names(pd.concat([pairings.rows for pairings in all_pairings]))
    messages = [describe_similar_names(one, other) for one, other in pairs[:_MAX_SIMILAR_NAMES]]
    for message in messages:
        collection.notes.add(message, message)
    return messages


def compute_ratings(collection: Collection, anchor: tuple[str, float] | None = None) -> dict[GroupKey, Ratings]:
    """Return the Elo ratings under each rule set.

    They average 0, unless `anchor` gives a player and their rating. Raises UtttError if that player is not rated.
    """
    if anchor is not None and not _is_anchor(anchor):
        raise UtttError(f"an anchor is a player and their rating, such as ('v1', 1500), not {anchor!r}")
    groups = collection.accumulate_with_players(_RatingData.from_batch)
    ratings = {}
    for key, data in groups.items():
        rules, _ = key
        results = data.pairings.rated_rows()
        fit = fit_ratings(results)
        losses = data.losses.table()
        ratings[key] = Ratings(fit, results, count_failures(losses), data.pairings.imposed_openings_caveat)
        if unrated := data.pairings.games - int(results.n.sum()):
            message = f"{unrated:,} of the games have no result or an unnamed player, and are not rated"
            collection.add_rules_note(rules, message)
        if repeat_count := data.repeats.count():
            collection.add_rules_note(rules, describe_repeats(repeat_count, data.pairings.games))
        for caveat in fit.caveats() + describe_failures(losses) + data.programs.caveats():
            collection.add_rules_note(rules, caveat)
    note_similar_names(collection, [data.pairings for data in groups.values()])
    return _with_anchor(collection, ratings, *anchor) if anchor and ratings else ratings


def _is_anchor(anchor: object) -> bool:
    match anchor:
        case (str(), int() | float() as elo):
            return math.isfinite(elo)
    return False


def _with_anchor(
    collection: Collection, ratings: dict[GroupKey, Ratings], name: str, elo: float
) -> dict[GroupKey, Ratings]:
    player = collection.roster.display_name(name)
    keys = [key for key, each in ratings.items() if player in each.fit.players.player.tolist()]
    if not keys:
        rated = [player for each in ratings.values() for player in each.fit.players.player]
        hint = f"; the rated players are {join_names(list(dict.fromkeys(rated)))}" if rated else ""
        raise UtttError(f"the anchor {name!r} has no rated game{hint}")
    for key, each in ratings.items():
        if key not in keys or each.fit.group_count > 1:
            message = f"the players who have no games that link them to {player} are not anchored, and average 0"
            collection.add_rules_note(key[0], message)
    return ratings | {key: ratings[key]._replace(fit=ratings[key].fit.anchored(player, elo)) for key in keys}


def compute_standings(collection: Collection, club: Club) -> TournamentData:
    """Read the games for the tournament table under each rule set, and add notes on those that give no points."""
    data = read_tournament(collection, roster=club.roster, system=club.system)
    groups = data.tournaments
    if groups and collection.chosen_player:
        message = f"the other players have only their points against {collection.chosen_player!r}"
        collection.notes.add("one player", message)
    for (rules, _), tournament in groups.items():
        rows = tournament.pairings.rows
        has_a_name = are_named(rows.starter) | are_named(rows.second)
        is_uncounted = (rows.starter == rows.second) | ~has_a_name
        if count := int(rows.n[is_uncounted].sum()):
            message = f"the table leaves out {format_count(count, 'game')} without two different players"
            collection.add_rules_note(rules, message)
        if count := int(rows.n[~is_uncounted & (rows.outcome == NONE)].sum()):
            message = f"there are no points for {format_count(count, 'game')} with no result"
            titles = [game.title for game in (data.games or {}).get(rules.bits, []) if game.result == NO_RESULT]
            collection.add_rules_note(rules, f"{message}: {join_names(titles)}" if titles else message)
    note_similar_names(collection, [tournament.pairings for tournament in groups.values()])
    return data


def compare_players(
    collection: Collection, players: tuple[str, str] | None, sprt_bounds: tuple[float, float], sprt_model: str
) -> list[dict[str, Any]]:
    """Return the object that `compare --json` prints for each rule set under which the two players met.

    `players` may be None if the games have only two. Raises UtttError if there are games but the two never met.
    """
    sprt = Sprt.from_options(sprt_bounds, sprt_model)
    if players is not None and (isinstance(players, str) or len(players) != 2):
        raise UtttError(f"a comparison needs two players, such as ('new', 'old'), not {players!r}")
    groups = collection.accumulate_with_players(partial(_ComparisonData.from_batch, players=players))
    names = players and (collection.roster.display_name(players[0]), collection.roster.display_name(players[1]))
    rows = []
    for (rules, _), data in groups.items():
        if verdict := data.head_to_head.compare(names, sprt):
            pair = verdict["player"], verdict["opponent"]
            losses = data.losses.table(among=pair)
            failures = count_failures(losses)
            verdict["failures"] = int(failures.get(verdict["player"], 0))
            verdict["opponent_failures"] = int(failures.get(verdict["opponent"], 0))
            rows.append({"rules": str(rules), **verdict})
            for warning in describe_failures(losses) + data.programs.caveats(among=pair):
                collection.add_rules_note(rules, warning)
    if groups and not rows and players:
        for name in players:
            if collection.roster.display_name(name) not in collection.roster.spellings:
                raise UtttError(f"no player in these games is called {name!r}")
        raise UtttError(f"{' and '.join(players)} never play each other in these games")
    if groups and not rows:
        raise UtttError("none of these games has two different players")
    for row in rows:
        _note_comparison_caveats(collection, row)
    return rows


def _note_comparison_caveats(collection: Collection, row: dict[str, Any]) -> None:
    games = row["games"]
    if row["repeats"]:
        collection.notes.add(f"{row['rules']} repeats", describe_repeats(row["repeats"], games))
    extra_starts = abs(2 * row["started"] - games)
    if extra_starts > 1 + games / 10:
        message = (
            f"{row['player']} started {row['started']:,} of {games:,} games, "
            "so the advantage of starting is mixed into the result"
        )
        collection.notes.add(f"{row['rules']} started", message)
