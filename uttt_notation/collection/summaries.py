"""Computes the summary that `stats --json` prints, and checks the arguments that all statistics share.

This module does not import pandas, which takes longer to load than the summary of a small file takes to compute.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from ..basics.errors import UtttError, check_count
from ..referee.tag_names import tag_for_field
from ..stats.accumulators import GroupKey
from ..stats.summary import Summary
from .collection import Collection

# The tag or tags to split a statistic by, as the user names them.
SplitBy = str | Sequence[str] | None
# No game is longer than a recursive one, which has this many squares.
_MAX_DEPTH = 729


def parse_split_tags(by: SplitBy) -> dict[str, str]:
    """Return the tag that each name in `by` stands for, such as {"event": "Event"}.

    Raises UtttError if `by` is neither a name nor a list of names.
    """
    if by is None:
        return {}
    names = [by] if isinstance(by, str) else by
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise UtttError(f"by takes the name of a tag, or a list of names, not {by!r}")
    return {name: tag_for_field(name) for name in names if name}


def validate_depth(depth: int) -> int:
    """Return the length of openings as a plain int. Raises UtttError if it is out of range."""
    check_count("depth", depth, minimum=1)
    if depth > _MAX_DEPTH:
        raise UtttError(f"the depth of openings must be from 1 to {_MAX_DEPTH}, not {depth}")
    return int(depth)


def summarise(collection: Collection, depth: int, by: SplitBy) -> dict[GroupKey, Summary]:
    """Return the summary of each group of games, with openings of `depth` plies."""
    from_batch = partial(Summary.from_batch, depth=validate_depth(depth))
    return collection.accumulate(from_batch, parse_split_tags(by).values())


def summary_rows(collection: Collection, depth: int, by: SplitBy) -> Iterator[dict[str, Any]]:
    """Yield the object that `stats --json` prints for each group of games."""
    for (rules, tag_values), summary in summarise(collection, depth, by).items():
        row: dict[str, Any] = {"rules": str(rules)}
        if tag_values:
            row["by"] = dict(zip(parse_split_tags(by), tag_values, strict=True))
        row["games"] = summary.games
        row["skipped"] = collection.left_out[rules]
        yield row | summary.as_json()
