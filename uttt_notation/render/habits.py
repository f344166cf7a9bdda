"""What the reviews say of each player, in words."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from ..basics.text import format_count, shorten_text
from ..records.review_comments import ERROR_KINDS
from ..stats.game_flow import PHASES

_WHEN = ("in the opening (plies 1–20)", "in the middle (plies 21–40)", "near the end (after ply 40)")


def habits_in_words(table: pd.DataFrame) -> list[tuple[str, str]]:
    """Each player of the table `accuracy`, with two sentences."""
    return [(shorten_text(row["player"]), f"{_errors(row)} {_turns(row)}".strip()) for row in table.to_dict("records")]


def _errors(row: Mapping[Hashable, Any]) -> str:
    errors = row["inaccuracies"] + row["mistakes"] + row["blunders"]
    if not errors:
        return "no error was found."
    if row["times"] > 1:
        return f"the commonest error is {ERROR_KINDS[row['commonest']]} ({row['times']:,} of {errors:,})."
    if errors == 1:
        return f"the one error was {ERROR_KINDS[row['commonest']]}." if row["times"] else "one error, of no plain kind."
    return f"{errors:,} errors, and no plain kind comes twice."


def _turns(row: Mapping[Hashable, Any]) -> str:
    counts = [(row[f"turned_in_{phase}"], when) for phase, when in zip(PHASES, _WHEN, strict=True)]
    counts.append((row["lost"] - sum(count for count, _ in counts), "at no move that was found"))
    counts = sorted(((count, when) for count, when in counts if count > 0), key=lambda pair: -pair[0])
    if len(counts) < 2:
        return "".join(f"{'The lost game' if n == 1 else f'All {n:,} lost games'} turned {when}." for n, when in counts)
    (most, when), *others = counts
    rest = ", ".join(f"{count:,} {when}" for count, when in others)
    return f"Of {format_count(row['lost'], 'lost game')}, {most:,} turned {when}, {rest}."
