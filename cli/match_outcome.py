"""Prints the outcome of `uttt match`: each player's results, and then a comparison, ratings or a gauntlet's ranking."""

from typing import Any

from uttt_notation.basics.notes import Notes
from uttt_notation.collection.collection import Collection
from uttt_notation.collection.inputs import BatchInput
from uttt_notation.collection.players import compare_players, compute_ratings
from uttt_notation.collection.reporters import RaisingReporter
from uttt_notation.game.state import O, X
from uttt_notation.matches.runner import MatchRunner
from uttt_notation.matches.score import MatchScore
from uttt_notation.matches.settings import MatchSettings
from uttt_notation.render.text_format import format_percent, format_signed
from uttt_notation.stats.sprt import DEFAULT_BOUNDS

from .console import print_json, print_line, print_rows
from .player_tables import print_comparison, print_ratings, print_sprt_verdict


def print_outcome(runner: MatchRunner, settings: MatchSettings, notes: Notes, as_json: bool) -> None:
    score = runner.score
    games = runner.games()

    def new_collection() -> Collection:
        return Collection(BatchInput([games]), RaisingReporter(notes))

    if not as_json:
        _print_results(score)
    is_round_robin = len(score.names) > 2 and not settings.gauntlet
    if is_round_robin and not as_json:
        for (rules, _), ratings in compute_ratings(new_collection()).items():
            print_ratings(f"Ratings under {rules} rules", ratings, len(score.names))
        return

    # A match that was interrupted early has not reached every pairing.
    pairs_started = (score.games + 1) // 2
    # --json has the keys of an SPRT even if the user asked for none.
    bounds = settings.sprt or DEFAULT_BOUNDS
    comparisons = [
        row
        for one, other in runner.plan.pairings[:pairs_started]
        for row in compare_players(new_collection(), (one.name, other.name), bounds, settings.sprt_model)
    ]
    if len(score.names) > 2 and not as_json:
        _print_gauntlet(comparisons)
        return
    for row in comparisons:
        if as_json:
            print_json(row | {"by_player": {name: score.as_json(name) for name in (row["player"], row["opponent"])}})
            continue
        print_comparison(row)
        if settings.sprt:
            print_sprt_verdict(row, bounds)


def _print_gauntlet(comparisons: list[dict[str, Any]]) -> None:
    """Rank the first player and its opponents. Each comparison is from the first player's side, so it is reversed."""
    player, rules = comparisons[0]["player"], comparisons[0]["rules"]
    games, wins, draws, losses = (sum(row[key] for row in comparisons) for key in ("games", "wins", "draws", "losses"))
    entries = [(0.0, [player, *_tally_cells(games, wins, draws, losses), "0", ""])]
    for row in comparisons:
        tally = _tally_cells(row["games"], row["losses"], row["draws"], row["wins"])
        interval = f"{format_signed(-row['high'])} to {format_signed(-row['low'])}"
        entries.append((-row["elo"], [row["opponent"], *tally, format_signed(-row["elo"]), interval]))
    entries.sort(key=lambda entry: entry[0], reverse=True)

    rows = [[str(1 + sum(other_elo > elo for other_elo, _ in entries)), *cells] for elo, cells in entries]
    headings = ["rank", "player", "games", "won", "drawn", "lost", "score", "Elo", "95% interval"]
    title = f"The gauntlet under {rules} rules, with each player's Elo relative to {player}"
    print_rows(headings, rows, title, [heading != "player" for heading in headings])


def _tally_cells(games: int, wins: int, draws: int, losses: int) -> list[str]:
    return [*(f"{count:,}" for count in (games, wins, draws, losses)), format_percent((wins + draws / 2) / games)]


def _print_results(score: MatchScore) -> None:
    rows = []
    for name in score.names:
        by_side = ["+{} ={} -{}".format(*score.tally(name, (side,))) for side in (X, O)]
        losses = [f"{count:,}" for count in score.losses(name).values()]
        rows.append([name, *by_side, *losses])
    loss_headings = [f"lost: {kind}" for kind in score.losses(score.names[0])]
    headings = ["player", "as X", "as O", *loss_headings]
    is_numeric = [heading != "player" for heading in headings]
    print_rows(headings, rows, "Wins (+), draws (=) and losses (-) with each side, and how games were lost", is_numeric)
    print_line()
