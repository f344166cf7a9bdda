"""Prints ratings and head-to-head comparisons, for `ratings`, `compare` and the end of a match."""

from typing import Any

from uttt_notation.basics.text import format_count
from uttt_notation.collection.players import Ratings
from uttt_notation.render.text_format import format_percent, format_signed
from uttt_notation.render.text_tables import cross_table_cells
from uttt_notation.stats.intervals import CLEAR_SUPERIORITY
from uttt_notation.stats.sprt import LLR_BOUND

from .console import print_line, print_rows
from .tables import print_table

_CROSS_TABLE_PLAYERS = 10


def print_ratings(title: str, ratings: Ratings, max_players: int) -> None:
    """Print the players' ratings, the advantage of starting, and a cross-table of the best players."""
    fit = ratings.fit
    players = fit.players if fit.group_count > 1 else fit.players.drop(columns="group")
    print_table(ratings.with_failures(players) if ratings.failures.any() else players, title, max_players)
    if ratings.starting_caveat:
        print_line(f"These games cannot show what starting is worth: {ratings.starting_caveat}.\n")
    elif fit.advantage is None:
        print_line("These games cannot separate the advantage of starting from strength, so it is taken as 0.\n")
    else:
        low, high = map(format_signed, fit.advantage_interval)
        print_line(f"Starting is worth {format_signed(fit.advantage)} Elo (95% interval {low} to {high}).\n")

    cross_table = cross_table_cells(ratings.results, fit.players.player.head(_CROSS_TABLE_PLAYERS).tolist())
    headings = ["", *(name for name, _ in cross_table)]
    rows = [[name, *(cell.points for cell in cells)] for name, cells in cross_table]
    is_numeric = [False, *[True] * len(rows)]
    print_rows(headings, rows, "Points / games that each row's player scored against each column's", is_numeric)
    print_line()


def print_comparison(row: dict[str, Any]) -> None:
    """Print the score and the Elo difference in one row of `compare_players`."""
    print_line(f"{row['player']} against {row['opponent']}, {row['rules']} rules", bold=True)
    games = format_count(row["games"], "game")
    print_line(f"{games}: {row['wins']:,} won, {row['draws']:,} drawn, {row['losses']:,} lost")
    for player, failures in (row["player"], row["failures"]), (row["opponent"], row["opponent_failures"]):
        if failures:
            print_line(f"{player} lost {failures:,} of them on time, by an illegal move or by a crash.")
    if row["pairs"]:
        print_line(f"They include {format_count(row['pairs'], 'pair')} with the same opening and the sides swapped.")
    elo, low, high = (format_signed(row[key]) for key in ("elo", "low", "high"))
    print_line(f"Score {format_percent(row['score'])}: {elo} Elo (95% interval {low} to {high})")
    print_line(f"Likelihood of superiority: {format_percent(row['los'])}. {_describe_superiority(row)}")


def _describe_superiority(row: dict[str, Any]) -> str:
    if row["los"] >= CLEAR_SUPERIORITY:
        return f"{row['player']} is clearly stronger."
    if row["los"] <= 1 - CLEAR_SUPERIORITY:
        return f"{row['opponent']} is clearly stronger."
    return "Neither player is clearly stronger."


def print_sprt_verdict(row: dict[str, Any], bounds: tuple[float, float]) -> None:
    """Print what the sequential test in one row of `compare_players` has decided."""
    elo0, elo1 = map(format_signed, bounds)
    unit = "normalised Elo" if row["sprt_model"] == "normalised" else "Elo"
    meanings = {
        "H1": f"{row['player']} is better: the games favour {elo1} {unit} over {elo0}",
        "H0": f"{row['player']} is not better by that much: the games favour {elo0} {unit} over {elo1}",
        "continue": f"play more games to decide between {elo0} and {elo1} {unit}",
    }
    ratio = f"LLR {format_signed(row['llr'], 2)}; a verdict needs ±{LLR_BOUND:.2f}"
    # Between two close bounds, each game moves the LLR only a little, however one-sided the match is.
    is_outside_bounds = row["sprt_model"] == "logistic" and (row["high"] < bounds[0] or row["low"] > bounds[1])
    if row["verdict"] == "continue" and is_outside_bounds:
        side = "below" if row["high"] < bounds[0] else "above"
        print_line(
            f"SPRT: the interval already lies {side} both {elo0} and {elo1} Elo. "
            f"For a formal verdict from so few games, set the bounds further apart ({ratio})"
        )
    else:
        print_line(f"SPRT: {row['verdict']}, {meanings[row['verdict']]} ({ratio})", bold=True)
