"""`uttt compare` tests whether one player is stronger than another."""

from typing import Annotated

from uttt_notation.collection.players import compare_players

from ..console import print_json
from ..options import AsJson, Files, FilterFlags, ReadFlags, Scheduler, SprtModel, flag
from ..player_tables import print_comparison, print_sprt_verdict
from ..session import open_session


def compare(
    files: Files,
    read_flags: ReadFlags,
    filter_flags: FilterFlags,
    players: Annotated[
        tuple[str, str] | None,
        flag("--players", "A B", "The two players to compare. By default, A is whoever started the first game."),
    ] = None,
    sprt: Annotated[
        tuple[float, float],
        flag("--sprt", "ELO0 ELO1", "Test whether A is ELO1 points ahead, or only ELO0 (default: 0 10)."),
    ] = (0, 10),
    sprt_model: SprtModel = "logistic",
    as_json: AsJson = False,
    scheduler: Scheduler = None,
) -> None:
    """Test whether one player is stronger than another.

    This prints the Elo difference, the likelihood that A is stronger, and the verdict of a sequential test (SPRT).

    \b
    uttt compare match.upgn --players new old
    uttt compare match.upgn --players new old --sprt 0 20
    uttt compare match.upgn --players new old --sprt 0 5 --sprt-model normalised
    """
    with open_session(files, read_flags, filter_flags, scheduler) as session:
        rows = compare_players(session.collection, players, sprt, sprt_model)
        session.finish_reading(bool(rows))
        for row in rows:
            if as_json:
                print_json(row)
            else:
                print_comparison(row)
                print_sprt_verdict(row, sprt)
