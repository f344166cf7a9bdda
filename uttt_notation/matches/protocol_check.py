"""Tries out a bot against random moves, and explains in words what it gets wrong. This is `uttt match --check`.

A match forgives small slips in an answer's form and time. This check refuses all that the protocol's owner would.
"""

import random
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from ..game.rules import parse_rules
from ..game.state import SIDES, State, X, score_sheet_label
from ..records.metrics import parse_metrics
from .bot_process import ProcessSupervisor
from .codingame import FOLLOW_THE_LIST_ADVICE
from .player_adapters import Forfeit
from .players import Player
from .schedule import MatchPlan, Opening
from .settings import MatchSettings
from .single_game import PlayedGame, play_game

_MAX_QUOTED_LINES = 6
# This is long enough that a bot which ignores openings will hardly follow one by chance.
_OPENING_PLIES = 4


class CheckResult(NamedTuple):
    """How a bot did in one trial game."""

    is_fault: bool
    text: str


def check_bot(bot: Player, plan: MatchPlan, settings: MatchSettings) -> Iterator[CheckResult]:
    """Have a program play as X from the empty board, and then as O after an opening. Stops at its first forfeit.

    The rules, the time and the margin are those of the protocol's owner, unless the settings give others.
    """
    protocol = bot.protocol
    assert protocol
    time_control = plan.time_control
    if settings.play.margin is None:
        time_control = time_control._replace(margin=protocol.strict_margin)
    if settings.play.move_time is None and settings.play.clock is None:
        time_control = time_control._replace(increment=protocol.usual_move_time)
    rules = plan.rules if settings.rules else parse_rules(protocol.usual_rules)
    random_player = Player("")
    plan = MatchPlan((bot, random_player), rules, time_control, games_per_pairing=2, seed=plan.seed, is_strict=True)
    with closing(ProcessSupervisor()) as supervisor:
        for side, scheduled in enumerate(plan.scheduled_games()):
            opening = Opening() if side == X else _random_opening(plan)
            played = play_game(plan, scheduled, opening, supervisor)
            if played.forfeit:
                yield CheckResult(is_fault=True, text=_describe_forfeit(played, played.forfeit, side))
                return
            yield CheckResult(is_fault=False, text=_describe_success(played, side, bot.name))


def _random_opening(plan: MatchPlan) -> Opening:
    rng = random.Random(plan.seed)
    state = State(plan.rules)
    squares = []
    for _ in range(_OPENING_PLIES):
        square = rng.choice(state.legal_moves())
        squares.append(square)
        state = state.play(square)
    return Opening(tuple(squares))


def _describe_forfeit(played: PlayedGame, forfeit: Forfeit, side: int) -> str:
    states = played.tree.positions()
    if states[-1].result:
        when = f"After its game as {SIDES[side]}"
    elif states[-1].turn == side:
        when = f"At {score_sheet_label(states)}"
    else:  # it failed in the handshake
        when = f"Before its game as {SIDES[side]}"
    lines = [f"{when}, {played.forfeited_by} {forfeit.cause}"]

    sent_lines = forfeit.last_sent.splitlines()
    if len(sent_lines) > _MAX_QUOTED_LINES:
        shown = _MAX_QUOTED_LINES - 1
        sent_lines[shown:] = [f"... and {len(sent_lines) - shown} more lines"]
    lines += _quote_lines("It had been sent:", sent_lines)
    lines += _quote_lines("Its standard error ends:", forfeit.stderr_tail.splitlines())
    return "\n".join(lines)


def _quote_lines(heading: str, lines: list[str]) -> list[str]:
    """Return the lines indented under a heading, or nothing if there are none."""
    return [heading, *(f"    {line}" for line in lines)] if lines else []


def _describe_success(played: PlayedGame, side: int, name: str) -> str:
    game = played.tree
    bot_moves = [move for move, state in zip(game.main.moves, game.positions(), strict=False) if state.turn == side]
    # A move of the opening has no comments, and so no time, if the bot was not asked for it.
    times = [float(parse_metrics(move.comments)["time_ms"]) for move in bot_moves if move.comments]
    first_time = times[0] if times else 0
    slowest_later_time = max(times[1:], default=0)
    text = (
        f"As {SIDES[side]}, {name} made {len(bot_moves)} legal moves in time. "
        f"The first took {first_time:,.0f} ms, and the slowest of the others took {slowest_later_time:,.0f} ms."
    )
    if played.opening_ignored_by:
        text += "\nIt ignores the list of legal moves, so it cannot take openings or be led to a test position."
        text += f"\n{FOLLOW_THE_LIST_ADVICE}"
    return text
