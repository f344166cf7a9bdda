"""Computes which moves were played and how they scored: in one position (`explore`), or in all early ones (`book`)."""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from ..basics.errors import UtttError
from ..game.state import State
from ..records.imposed_openings import IMPOSED_MOVES_NOTE
from ..stats.accumulators import GroupKey
from ..stats.book import Book
from ..stats.continuations import Continuations
from ..stats.summary_tables import stack_groups
from ..stats.target_position import TargetPosition
from ..stats.theory_tables import add_move_theory, best_continuation
from ..theory.opening_theory import TheoryLine
from .collection import Collection
from .tables import add_adjusted_scores

_MAX_BOOK_DEPTH = 30
# The columns that a book is sorted by, and whether each rises. `visits` is the number of games at a position.
_BOOK_ORDER = {"ply": True, "visits": False, "key": True, "games": False, "move": True}


@dataclass
class ExploredPosition:
    """What the games of one rule set did at one position."""

    state: State
    total_games: int
    games_reaching: int
    moves: pd.DataFrame  # one row for each move that was played from there
    best_line: TheoryLine | None  # the best play from there, if the opening theory reaches that far


def explore_position(collection: Collection, target: TargetPosition, exact: bool) -> dict[GroupKey, ExploredPosition]:
    """Return the moves played from a position, for each rule set that allows it. `exact` keeps mirror images apart.

    Raises UtttError if there are games and none of their rule sets allows the position.
    """
    groups = collection.accumulate_with_players(partial(Continuations.from_batch, target=target, exact=exact))
    states = {key: state for key in groups if (state := target.to_state(key[0]))}
    if groups and not states:
        commonest_rules, _ = next(iter(groups))
        raise UtttError(target.impossible_reason(commonest_rules))
    tables = add_adjusted_scores(collection, {key: groups[key].move_scores(state) for key, state in states.items()})
    explored = {}
    for key, state in states.items():
        moves = add_move_theory(tables[key], state)
        counts = groups[key].searched_count, groups[key].reached_count
        explored[key] = ExploredPosition(state, *counts, moves, best_continuation(state))
    return explored


def compute_book(collection: Collection, depth: int, min_games: int) -> pd.DataFrame:
    """Return a row for each move that was played in at least `min_games` games within the first `depth` plies.

    Raises UtttError if the depth is out of range.
    """
    if not 1 <= depth <= _MAX_BOOK_DEPTH:
        raise UtttError(f"the depth of a book must be from 1 to {_MAX_BOOK_DEPTH}, not {depth}")
    tables = {}
    for key, book in collection.accumulate_with_players(partial(Book.from_batch, depth=depth)).items():
        rules, _ = key
        if book.has_imposed_moves:
            collection.notes.add("imposed", IMPOSED_MOVES_NOTE)
        ply_tables = [
            add_adjusted_scores(collection, {key: score_table})[key]
            for score_table in book.by_ply(rules, depth, min_games)
        ]
        # If all are empty, one is kept for its columns.
        table = pd.concat([table for table in ply_tables if len(table)] or ply_tables[:1])
        table["visits"] = table.groupby("key").games.transform("sum")
        table = table.sort_values(list(_BOOK_ORDER), ascending=list(_BOOK_ORDER.values()))
        tables[key] = table.drop(columns="visits")
    return stack_groups(tables)
