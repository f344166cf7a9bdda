"""Describes for the report which errors each player makes, and when their lost games turned."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from ..basics.text import format_count, shorten_text
from ..records.review_comments import ERROR_KINDS
from ..stats.game_flow import PHASES

# These are in the order of PHASES. Recursive games have longer phases, but are never reviewed.
_PHASE_PHRASES = (
    "in the opening (the first 20 marks)",
    "in the middle game (marks 21 to 40)",
    "in the endgame (after 40 marks)",
)

_PlayerRow = Mapping[Hashable, Any]


def describe_player_errors(accuracy_table: pd.DataFrame) -> list[tuple[str, str]]:
    """Return (name, description) for each row of the `accuracy` table. A description follows the name and a colon."""
    return [
        (shorten_text(row["player"]), " ".join([_describe_errors(row), *_describe_lost_games(row)]))
        for row in accuracy_table.to_dict("records")
    ]


def _describe_errors(row: _PlayerRow) -> str:
    error_count = row["inaccuracies"] + row["mistakes"] + row["blunders"]
    commonest_count = row["times"]
    if not error_count:
        return "no error was found."
    if commonest_count > 1:
        return (
            f"the commonest error is {ERROR_KINDS[row['commonest']]} ({commonest_count:,} of {error_count:,} errors)."
        )
    if error_count > 1:
        return f"there were {error_count:,} errors, and no simple cause came up twice."
    if commonest_count:
        return f"the one error was {ERROR_KINDS[row['commonest']]}."
    return "there was one error, and it had no simple cause."


def _describe_lost_games(row: _PlayerRow) -> list[str]:
    """Return up to two sentences: one on the lost games that have a turning point, and one on the others."""
    phases = [(row[f"turned_in_{phase}"], phrase) for phase, phrase in zip(PHASES, _PHASE_PHRASES, strict=True)]
    commonest_first = sorted((pair for pair in phases if pair[0]), key=lambda pair: -pair[0])
    unexplained_count = row["lost"] - sum(count for count, _ in phases)

    sentences = []
    if len(commonest_first) == 1 and not unexplained_count:
        [(count, phrase)] = commonest_first
        subject = "The lost game" if count == 1 else f"All {count:,} lost games"
        sentences.append(f"{subject} turned {phrase}.")
    elif commonest_first:
        *clauses, last_clause = (f"{count:,} turned {phrase}" for count, phrase in commonest_first)
        listed = f"{', '.join(clauses)} and {last_clause}" if clauses else last_clause
        sentences.append(f"Of {format_count(row['lost'], 'lost game')}, {listed}.")
    if unexplained_count > 0:
        sentences.append(f"In {format_count(unexplained_count, 'lost game')}, no single losing move was found.")
    return sentences
