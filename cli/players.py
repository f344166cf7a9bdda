"""uttt ratings and uttt compare"""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from .console import note, say, say_json, say_rows, say_table
from .groups import AsJson, Choosing, Files, Reading, Scheduler, flag

if TYPE_CHECKING:
    import pandas as pd

    from uttt_notation.stats.ratings import Fit

CROSS_TABLE_PLAYERS = 10


def ratings(
    files: Files,
    reading: Reading,
    choosing: Choosing,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Players to show.")] = 100,
    as_json: AsJson = False,
    scheduler: Scheduler = None,
) -> None:
    """Elo ratings with 95% intervals, the advantage of starting, and a cross-table.

    \b
    uttt ratings league.upgn
    uttt ratings runs/ --tags-from-path "{X}-vs-{O}/*" --on-illegal forfeit
    """
    from uttt_notation import UtttError
    from uttt_notation.api import jobs

    from .session import session
    from .stats import say_if_empty

    with session(files, reading, choosing, scheduler) as run:
        found = jobs.fits(run.collection)
        if say_if_empty(run, bool(found)) and not any(len(fit.players) for fit, _, _ in found.values()):
            raise UtttError(
                "no game has a result and two different named players; --tag and --tags-from-path can name them"
            )
        for (rules, _), (fit, scored, unused) in found.items():
            offenders = {
                player: count for (bits, player), count in run.collection.offenders.most_common() if bits == rules.bits
            }
            if unused:
                note(f"{rules} rules: {unused:,} of the games have no result or an unnamed player, and are not rated")
            if fit.groups > 1:
                note(
                    f"{rules} rules: the players fall into {fit.groups:,} groups that never met; "
                    "compare ratings only within one"
                )
            if as_json:
                for row in fit.players.to_dict("records"):
                    more = {
                        "illegal": offenders.get(row["player"], 0),
                        "rules": str(rules),
                        "first_move_advantage": fit.advantage,
                    }
                    say_json({str(key): value for key, value in row.items()} | more)
            elif len(fit.players):
                _show(f"Ratings under {rules} rules", fit, scored, top)
                if offenders:
                    rows = [[player, f"{count:,}"] for player, count in list(offenders.items())[:top]]
                    say_rows(["player", "games"], rows, "Illegal games, by offender", [False, True])


def _show(title: str, fit: "Fit", scored: "pd.DataFrame", top: int) -> None:
    from uttt_notation.render.display import cross_cells
    from uttt_notation.render.words import signed
    from uttt_notation.stats.intervals import Z

    say_table(fit.players.drop(columns=["group"] * (fit.groups == 1)), title, top)
    if fit.advantage is None:
        say("These games cannot separate the advantage of starting from strength, so it is taken as 0.\n")
    else:
        low, high = (signed(fit.advantage + side * Z * fit.advantage_error) for side in (-1, 1))
        say(f"Starting is worth {signed(fit.advantage)} Elo (95% interval {low} to {high}).\n")
    cross = cross_cells(scored, fit.players.player.head(CROSS_TABLE_PLAYERS).tolist())
    rows = [[name, *(cell.points for cell in cells)] for name, cells in cross]
    say_rows(
        ["", *(name for name, _ in cross)],
        rows,
        "Each row's points and games against each column",
        [False, *[True] * len(rows)],
    )
    say()


def compare(
    files: Files,
    reading: Reading,
    choosing: Choosing,
    players: Annotated[
        tuple[str, str] | None, flag(None, "--players", "A B", "The two players; by default A started the first game.")
    ] = None,
    sprt: Annotated[
        tuple[float, float],
        flag(None, "--sprt", "ELO0 ELO1", "Test whether A is ELO1 ahead, or only ELO0 (default: 0 10)."),
    ] = (0, 10),
    as_json: AsJson = False,
    scheduler: Scheduler = None,
) -> None:
    """Whether one player is better than another: Elo difference, likelihood of superiority and an SPRT verdict.

    \b
    uttt compare match.upgn --players new old
    uttt compare match.upgn --players new old --sprt 0 20
    """
    from uttt_notation.api import jobs

    from .session import session
    from .stats import say_if_empty

    with session(files, reading, choosing, scheduler) as run:
        rows = jobs.matches(run.collection, players, sprt)
        say_if_empty(run, bool(rows))
        for row in rows:
            if row["repeats"]:
                note(
                    f"{row['repeats']:,} of {row['games']:,} games repeat an earlier one move for move. "
                    "Deterministic bots do that, "
                    "and repeats are no new evidence, so this looks more certain than it is; vary the openings"
                )
            if abs(2 * row["started"] - row["games"]) > 1 + row["games"] / 10:
                note(
                    f"{row['player']} started {row['started']:,} of {row['games']:,} games, "
                    "so the advantage of starting is mixed in"
                )
            if as_json:
                say_json(row)
            else:
                _verdict(row, sprt)


def _verdict(row: dict[str, Any], sprt: tuple[float, float]) -> None:
    from uttt_notation.render.words import counted, percent, signed
    from uttt_notation.stats.compare import SPRT_BOUND

    say(f"{row['player']} against {row['opponent']}, {row['rules']} rules", bold=True)
    results = f"{row['wins']:,} won, {row['draws']:,} drawn, {row['losses']:,} lost"
    say(f"{counted(row['games'], 'game')}: {results}; {counted(row['pairs'], 'opening')} played from both sides")
    say(
        f"Score {percent(row['score'])}: {signed(row['elo'])} Elo "
        f"(95% interval {signed(row['low'])} to {signed(row['high'])})"
    )
    say(f"Likelihood of superiority: {percent(row['los'])}")
    meaning = {
        "H1": f"{row['player']} is better: {signed(sprt[1])} Elo is accepted over {signed(sprt[0])}",
        "H0": f"{row['player']} is not better by that much: {signed(sprt[0])} Elo is accepted over {signed(sprt[1])}",
        "continue": f"play more games to tell {signed(sprt[0])} Elo from {signed(sprt[1])}",
    }[row["verdict"]]
    say(f"SPRT: {row['verdict']}, {meaning} (LLR {signed(row['llr'], 2)}, bounds ±{SPRT_BOUND:.2f})", bold=True)
