"""Computes the statistics tables of a collection by name, for `uttt stats` and for `uttt.table()`."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from ..basics.errors import UtttError
from ..basics.text import format_count
from ..game.rules import Rules
from ..game.state import NO_RESULT
from ..records.batch import Batch
from ..stats import game_flow, summary_tables
from ..stats.accumulators import GroupKey
from ..stats.advice import AdviceEvidence, advice_table
from ..stats.claims import Claims
from ..stats.losses import Losses
from ..stats.mistakes import Mistakes
from ..stats.move_scores import SCORE_TABLE_NAMES, MoveScores, ScoreTable, adjusted_tables, player_columns
from ..stats.move_times import MoveTimes
from ..stats.player_accuracy import PlayerAccuracy
from ..stats.theory_tables import add_opening_theory
from ..stats.thrown_wins import ThrownWins
from .collection import Collection
from .summaries import SplitBy, parse_split_tags, summarise, validate_depth


class _PlayerTable(NamedTuple):
    """A table about the players, which needs more than the moves of their games."""

    from_batch: Callable[[Batch, Rules], Any]  # returns an accumulator that has the method `table`
    needs: str  # completes "no game has"


_PLAYER_TABLES = {
    "thrown-wins": _PlayerTable(ThrownWins.from_batch, "proved values, which `analyse` adds"),
    "accuracy": _PlayerTable(PlayerAccuracy.from_batch, "a review, which `analyse` adds"),
    "mistakes": _PlayerTable(Mistakes.from_batch, "a marked error, which `analyse` adds"),
    "losses": _PlayerTable(Losses.from_batch, "a winner"),
    "move-times": _PlayerTable(MoveTimes.from_batch, "moves with the metric time_ms, which `match` records"),
    "claims": _PlayerTable(Claims.from_batch, "moves with a bot's own eval, score, value or mate"),
}
TABLE_NAMES = (*summary_tables.TABLES, *game_flow.TABLES, "advice", *_PLAYER_TABLES)
_MAX_OPENINGS_IN_OVERVIEW = 100_000


def compute_table(collection: Collection, name: str, by: SplitBy = (), depth: int = 1) -> pd.DataFrame:
    """Return one of TABLE_NAMES, with the rows of all rule sets and all values of the tags `by` in one frame.

    If there are games but no rows, a note says why. Raises UtttError for an unknown name.
    """
    tables = _compute_group_tables(collection, name, by, validate_depth(depth))
    frame = summary_tables.stack_groups(tables, list(parse_split_tags(by)))
    if tables and frame.empty:
        collection.notes.add("empty", f"the table is empty: {_reason_for_empty_table(name, depth)}")
    return frame


def _reason_for_empty_table(name: str, depth: int) -> str:
    if name in _PLAYER_TABLES:
        return f"no game has {_PLAYER_TABLES[name].needs}"
    length = f"{depth} marks or more" if name == "openings" and depth > 1 else "a move"
    return f"no game starts from the empty board and has {length}"


def _compute_group_tables(collection: Collection, name: str, by: SplitBy, depth: int) -> dict[GroupKey, pd.DataFrame]:
    tags = parse_split_tags(by).values()
    if name in SCORE_TABLE_NAMES:
        from_batch = partial(MoveScores.from_batch, depth=depth if name == "openings" else 1)
        scores = collection.accumulate_with_players(from_batch, tags)
        tables = add_adjusted_scores(collection, {key: each.score_table(name) for key, each in scores.items()})
        if name == "first-player":
            return tables
        return {(rules, tag_values): add_opening_theory(table, rules) for (rules, tag_values), table in tables.items()}
    if name in summary_tables.TABLES:
        return {key: summary_tables.TABLES[name](each) for key, each in summarise(collection, 1, by).items()}
    if name in game_flow.TABLES:
        flows = collection.accumulate(game_flow.GameFlow.from_batch, tags)
        return {key: game_flow.TABLES[name](flow) for key, flow in flows.items()}
    if name in _PLAYER_TABLES:
        accumulators = collection.accumulate_with_players(_PLAYER_TABLES[name].from_batch, tags)
        tables = {key: accumulator.table() for key, accumulator in accumulators.items()}
        if name == "mistakes" and collection.chosen_player:
            return {key: _rows_of_chosen_player(table, collection) for key, table in tables.items()}
        return tables
    if name == "advice":
        return _advice_tables(collection.accumulate_with_players(AdviceEvidence.from_batch, tags))
    raise UtttError(f"unknown table {name!r}; the tables are {', '.join(TABLE_NAMES)}")


def _rows_of_chosen_player(table: pd.DataFrame, collection: Collection) -> pd.DataFrame:
    names = list(filter(collection.is_chosen_player, table.player.unique()))
    return table[table.player.isin(names)]


def _advice_tables(groups: Mapping[GroupKey, AdviceEvidence]) -> dict[GroupKey, pd.DataFrame]:
    """Return each group's table. Some advice compares rule sets, so it needs the groups with the same tag values."""
    by_tag_values: dict[tuple[str, ...], dict[Rules, AdviceEvidence]] = {}
    for (rules, tag_values), evidence in groups.items():
        by_tag_values.setdefault(tag_values, {})[rules] = evidence
    return {(rules, tag_values): advice_table(rules, by_tag_values[tag_values]) for rules, tag_values in groups}


def add_adjusted_scores(collection: Collection, groups: Mapping[GroupKey, ScoreTable]) -> dict[GroupKey, pd.DataFrame]:
    """Return each group's table with the adjusted score of each row, which is its score between equal players.

    If the filter names a player, the tables also get that player's own score. A note says when games were left out of
    the adjustment, or when none was possible.
    """
    frames: dict[GroupKey, pd.DataFrame] = {}
    for rules in dict.fromkeys(rules for rules, _ in groups):
        keys = [key for key in groups if key[0] == rules]
        tables, adjustment = adjusted_tables([groups[key] for key in keys])
        frames |= zip(keys, tables, strict=True)
        if adjustment.failure_reason:
            message = f"no adjustment for the players' strength was possible: {adjustment.failure_reason}"
            collection.notes.add(f"adjusted {rules}", f"{rules} rules: {message}")
        elif adjustment.unnamed_count:
            message = (
                f"adjusted scores leave out {format_count(adjustment.unnamed_count, 'game')} with an unnamed player"
            )
            collection.notes.add(f"adjusted {rules}", f"{rules} rules: {message}")
    if collection.chosen_player:
        for key, score_table in groups.items():
            frames[key] = frames[key].join(player_columns(score_table, collection.is_chosen_player))
    return {key: frames[key] for key in groups}


class Overview(NamedTuple):
    """The tables that `uttt stats` shows for one group of games when no table is named."""

    game_count: int
    count_without_result: int
    results: pd.DataFrame
    first_player: pd.DataFrame
    lengths: pd.DataFrame
    openings: pd.DataFrame
    boards: pd.DataFrame


def compute_overviews(collection: Collection, depth: int, by: SplitBy) -> dict[GroupKey, Overview]:
    from_batch = partial(MoveScores.from_batch, depth=validate_depth(depth))
    groups = collection.accumulate_with_players(from_batch, parse_split_tags(by).values())

    def score_tables(name: str) -> dict[GroupKey, pd.DataFrame]:
        tables = {key: scores.score_table(name, _MAX_OPENINGS_IN_OVERVIEW) for key, scores in groups.items()}
        return add_adjusted_scores(collection, tables)

    first_player = score_tables("first-player")
    openings = score_tables("openings")
    overviews = {}
    for key, scores in groups.items():
        rules, _ = key
        summary = scores.summary
        overviews[key] = Overview(
            game_count=summary.games,
            count_without_result=int(summary.results[NO_RESULT]),
            results=summary_tables.results(summary),
            first_player=first_player[key],
            lengths=summary_tables.lengths(summary),
            openings=add_opening_theory(openings[key], rules).drop(columns=["share", "share_low", "share_high"]),
            boards=summary_tables.boards(summary).drop(columns=["games", "drawn_share", "drawn_low", "drawn_high"]),
        )
    return overviews
