"""`uttt stats` prints statistics of a collection of games."""

from typing import Annotated

from uttt_notation.collection.summaries import summary_rows

from ..console import print_json
from ..options import AsJson, By, Depth, Files, FilterFlags, ReadFlags, Scheduler, check_json_or_csv, flag
from ..session import open_session

_TABLE_HELP = (
    "Print just one table: results, first-player, lengths, first-moves, openings, squares, boards, free-choices, "
    "free-choice-results, sends (where players were sent), falls (when each board was won), lines (which lines won), "
    "phases (squares played early and late) or advice (tests of common tips). "
    "Games that `uttt analyse` has reviewed also give accuracy, mistakes and thrown-wins. "
    "For bots there are losses (how games were lost), move-times and claims (their own scores against the results)."
)
_OVERVIEW_ROWS = 15
_TABLE_ROWS = 200


def stats(
    files: Files,
    read_flags: ReadFlags,
    filter_flags: FilterFlags,
    depth: Depth = 1,
    by: By = None,
    table: Annotated[str | None, flag("--table", "NAME", _TABLE_HELP)] = None,
    top: Annotated[
        int | None,
        flag("--top", "N", "How many rows of a long table to show (default: 15, or 200 with --table).", min=1),
    ] = None,
    as_json: AsJson = False,
    as_csv: Annotated[
        bool, flag("--csv", None, "Print one table as CSV. It is the openings unless --table names another.")
    ] = False,
    scheduler: Scheduler = None,
) -> None:
    """Summarise results, lengths, openings, squares and boards, with 95% intervals.

    Games under different rules are always counted separately.

    \b
    uttt stats league.upgn --depth 2
    uttt stats league.upgn --table first-player --by X --by Event
    uttt stats league.upgn --table advice
    uttt stats league.upgn --table squares --csv > squares.csv
    """
    check_json_or_csv(as_json, as_csv)
    with open_session(files, read_flags, filter_flags, scheduler) as session:
        if as_json and not table:
            rows = list(summary_rows(session.collection, depth, by))
            session.finish_reading(bool(rows))
            for row in rows:
                print_json(row)
            return

        from .. import stats_tables  # This loads pandas, which the summary above does not need.

        if table or as_csv:
            stats_tables.print_named_table(session, table or "openings", by, depth, top or _TABLE_ROWS, as_json, as_csv)
        else:
            stats_tables.print_overviews(session, by, depth, top or _OVERVIEW_ROWS)
