"""`uttt book` makes an opening book, from a collection of games or from the engine's moves."""

from dataclasses import dataclass
from typing import Annotated

import pandas as pd
import typer

from uttt_notation.basics.errors import UtttError
from uttt_notation.basics.text import format_count
from uttt_notation.collection.bot_book import compact_book, compute_engine_book, with_mirror_images
from uttt_notation.collection.openings import compute_book
from uttt_notation.game.rules import parse_rules
from uttt_notation.notations.moves import get_notation
from uttt_notation.render.move_names import table_in_notation
from uttt_notation.render.text_tables import score_headings

from ..console import print_note
from ..options import AsCsv, AsJson, FilterFlags, ReadFlags, Scheduler, ToNotation, argument, check_json_or_csv, flag
from ..output import open_output
from ..session import open_session
from ..tables import print_csv, print_json_rows, print_table

# A ply of the engine's book gets a note if it has at least this many positions, because it then takes some seconds.
_POSITIONS_WORTH_A_NOTE = 200


@dataclass
class BookFlags:
    """The flags that say how to print a book."""

    symmetries: Annotated[bool, flag("--symmetries", None, "Give every mirror image a row of its own.")] = False
    to_notation: ToNotation = None
    compact: Annotated[
        bool, flag("--compact", None, "Print one string to paste into a bot, with one move for every line.")
    ] = False
    top: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many rows to show. --csv and --json give them all.")
    ] = 40
    as_json: AsJson = False
    as_csv: AsCsv = False


def book(
    read_flags: ReadFlags,
    filter_flags: FilterFlags,
    book_flags: BookFlags,
    files: Annotated[list[str] | None, argument("[FILE...]", "The games. Leave them out with --engine.")] = None,
    depth: Annotated[
        int, typer.Option(min=1, metavar="N", help="How far the book goes, counting both players' marks.")
    ] = 6,
    min_games: Annotated[
        int, typer.Option(min=1, metavar="N", help="Leave out moves that were played in fewer games.")
    ] = 10,
    engine: Annotated[
        bool, flag("--engine", None, "Use the engine's moves under --rules, with an answer to every reply.")
    ] = False,
    evaluations: Annotated[
        int, typer.Option(min=1, metavar="N", help="With --engine, the search's budget for each position.")
    ] = 200_000,
    scheduler: Scheduler = None,
) -> None:
    """Make an opening book from the moves of some games, or from the engine's.

    A move from games has its score, and the score that it would get between equal players.

    \b
    uttt book league.upgn --depth 2
    uttt book selfplay.parquet --min-games 100 --symmetries --csv > book.csv
    uttt book --engine --rules most-boards --depth 4 --compact --to-notation row-col
    """
    check_json_or_csv(book_flags.as_json, book_flags.as_csv)
    if book_flags.compact and (book_flags.as_json or book_flags.as_csv):
        raise UtttError("--compact prints a string, so it cannot be used with --json or --csv")
    if bool(files) == engine:
        raise UtttError("a book needs either files of games or --engine, but not both")
    if book_flags.to_notation:
        book_flags.to_notation = get_notation(book_flags.to_notation).name
    if not files:
        rules = parse_rules(read_flags.rules or "standard")
        _print_book(compute_engine_book(rules, depth, evaluations, _note_ply), book_flags)
        return
    with open_session(files, read_flags, filter_flags, scheduler) as session:
        table = compute_book(session.collection, depth, min_games)
        has_games = len(table.columns) > 1
        session.finish_reading(has_games)
        if len(table):
            _print_book(table, book_flags, session.collection.notation, session.collection.chosen_player)
        elif has_games:
            games = format_count(min_games, "game")
            print_note(f"no move from the empty board appears in at least {games}; try a lower --min-games")


def _note_ply(ply: int, position_count: int) -> None:
    if position_count >= _POSITIONS_WORTH_A_NOTE:
        print_note(f"searching {position_count:,} positions for ply {ply}")


def _print_book(table: pd.DataFrame, flags: BookFlags, shown_notation: str = "grid", player: str | None = None) -> None:
    """Print a book as the flags ask. By default a table for people is in `shown_notation`, and the rest in grid."""
    notation = flags.to_notation or "grid"
    if flags.compact:
        _print_compact(compact_book(table, get_notation(notation)))
        return
    if flags.symmetries:
        table = with_mirror_images(table)
    if flags.as_csv:
        print_csv(table_in_notation(table, notation))
    elif flags.as_json:
        print_json_rows(table_in_notation(table, notation))
    else:
        _print_for_people(table_in_notation(table, flags.to_notation or shown_notation), flags, player)


def _print_compact(text: str) -> None:
    with open_output(None) as stream:
        stream.write(f'"{text}"\n'.encode())
    print_note(
        f"the book has {format_count(text.count('='), 'line')} in {len(text):,} characters. "
        'To look one up, find a space, the moves so far and "=". The move to play follows'
    )


def _print_for_people(table: pd.DataFrame, flags: BookFlags, player: str | None) -> None:
    hidden_columns = ["key", "position", "ply"]
    if table.rules.nunique() == 1:
        hidden_columns.append("rules")
    table = table.assign(line=table.line.replace("", "(start)")).drop(columns=hidden_columns, errors="ignore")
    merged = "" if flags.symmetries else ", with mirror images merged"
    if "games" in table:
        title = f"The moves played after each line{merged}. Wins and losses are for the player to move."
    else:
        title = f"The engine's move after each line{merged}."
    print_table(table, title, flags.top, score_headings("mover", player) | {"eval": "mover's expected score"})
