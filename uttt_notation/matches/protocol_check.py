"""A trial of one bot against random moves, explained in words."""

import random
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from ..game.state import SIDES, State
from ..records.metrics import parse_metrics
from .bot_process import ProcessSupervisor
from .players import Player
from .schedule import MatchPlan, Opening
from .single_game import PlayedGame, play_game

_SHOWN_LINES = 6


class CheckResult(NamedTuple):
    is_fault: bool
    text: str


def check_bot(bot: Player, plan: MatchPlan) -> Iterator[CheckResult]:
    """It starts one game from the empty board, and takes the other side after a forced opening."""
    plan = replace(plan, players=(bot, Player("")), games=2)
    with closing(ProcessSupervisor(plan.rules)) as warden:
        for side, fixture in enumerate(plan.scheduled_games()):
            played = play_game(plan, fixture, _odd_opening(plan) if side else Opening(), warden)
            if played.forfeit:
                yield CheckResult(True, _fault(played, side))
                return
            yield CheckResult(False, _well_played(played, side, bot.name))


def _odd_opening(plan: MatchPlan) -> Opening:
    """Long enough that a bot will hardly follow it by chance."""
    chance, state, squares = random.Random(plan.seed), State(plan.rules), []
    for _ in range(4):
        squares.append(chance.choice(state.legal_moves()))
        state = state.play(squares[-1])
    return Opening(tuple(squares))


def _fault(played: PlayedGame, side: int) -> str:
    assert played.forfeit
    forfeit = played.forfeit
    lines = [f"As {SIDES[side]}, at ply {len(played.tree.main.moves) + 1}, {played.loser} {forfeit.cause}"]
    sent = forfeit.sent.splitlines()
    if len(sent) > _SHOWN_LINES:
        sent[_SHOWN_LINES - 1 :] = [f"... and {len(sent) - _SHOWN_LINES + 1} more lines"]
    for title, quoted in (("It had been sent:", sent), ("Its standard error ends:", forfeit.stderr_tail.splitlines())):
        lines += [title, *(f"    {line}" for line in quoted)] if quoted else []
    return "\n".join(lines)


def _well_played(played: PlayedGame, side: int, name: str) -> str:
    record = played.tree
    own = [move for move, state in zip(record.main.moves, record.positions(), strict=False) if state.turn == side]
    first, *later = [float(parse_metrics(move.comments)["time_ms"]) for move in own if move.comments] or [0]
    times = f"its first took {first:,.0f} ms, and the slowest of the others {max(later, default=0):,.0f} ms"
    straying = "\nIt ignores the list of legal moves, so it cannot take openings." if played.opening_ignored_by else ""
    return f"As {SIDES[side]}, {name} made {len(own)} legal moves in time; {times}.{straying}"
