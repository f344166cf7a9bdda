"""`uttt standings` prints the table of a tournament."""

import pandas as pd

from uttt_notation.basics.errors import UtttError
from uttt_notation.collection.players import compute_standings
from uttt_notation.stats.standings import ROUND_COLUMN_PREFIX, TIE_BREAKS_NOTE, reorder_for_display
from uttt_notation.stats.summary_tables import stack_groups

from ..console import print_json, print_line
from ..options import AsCsv, AsJson, Files, FilterFlags, ReadFlags, Scheduler, TopPlayers, check_json_or_csv
from ..session import open_session
from ..tables import print_csv, print_table


def standings(
    files: Files,
    read_flags: ReadFlags,
    filter_flags: FilterFlags,
    top: TopPlayers = 100,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
    scheduler: Scheduler = None,
) -> None:
    """Print a tournament table with each player's points, games and tie-breaks.

    If the games have a Round tag, the table also shows the points of each round.

    \b
    uttt standings club.xlsx
    uttt standings club.xlsx --alias "Cy=Cy Lane" --csv > table.csv
    """
    check_json_or_csv(as_json, as_csv)
    with open_session(files, read_flags, filter_flags, scheduler) as session:
        tables = compute_standings(session.collection)
        session.finish_reading(bool(tables))
        if not tables:
            return
        if all(table.empty for table in tables.values()):
            raise UtttError("no game has two different players; --tag and --tags-from-path can name them")
        if as_csv:
            print_csv(stack_groups(tables))
            return
        for (rules, _), table in tables.items():
            if as_json:
                _print_as_json(str(rules), table)
            elif len(table):
                print_table(reorder_for_display(table), f"Standings under {rules} rules", top)
                print_line(f"{TIE_BREAKS_NOTE}\n", dim=True)


def _print_as_json(rules: str, table: pd.DataFrame) -> None:
    round_columns = [name for name in table.columns if name.startswith(ROUND_COLUMN_PREFIX)]
    for row in table.to_dict("records"):
        points_by_round = {name.removeprefix(ROUND_COLUMN_PREFIX): row.pop(name) for name in round_columns}
        print_json({**row, "rounds": points_by_round, "rules": rules})
