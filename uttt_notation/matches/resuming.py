"""Checks that saved games belong to the match that is to be resumed: the same schedule, settings and bots."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..basics.text import join_names
from ..game.state import SIDES
from ..notations.moves import GRID
from ..records.batch import Batch
from ..records.tags import MATCH_EVENT
from .bot_files import BotFiles, recorded_hashes
from .openings import BalancedOpenings
from .players import DESCRIPTION_TAGS, Player
from .schedule import MatchPlan, Opening, ScheduledGame

_RESUME_ADVICE = "resume the match with the command that began it"
# A plan may lack these tags. Its saved games must then lack them too.
_OPTIONAL_TAGS = "SearchLimit", "Tuning"


class _SavedGame(NamedTuple):
    scheduled: ScheduledGame
    tags: dict[str, str]


def prepare_to_resume(plan: MatchPlan, games: Batch, path: Path, notes: Notes) -> None:
    """Make a plan continue from the games that are saved in `path`, with their openings and their bots' files.

    Raises UtttError unless each game is one that the plan schedules, with the same bots, rules and clock.
    """
    try:
        saved_games = list(_match_with_schedule(games, plan))
        _check_players(saved_games, notes)
    except UtttError as error:
        raise UtttError(f"{path}: {error}") from None
    if isinstance(plan.opening_for_cycle, BalancedOpenings):
        openings = {scheduled.cycle: _recorded_opening(tags) for scheduled, tags in saved_games}
        plan.opening_for_cycle.keep_played({cycle: opening for cycle, opening in openings.items() if opening.squares})


def _match_with_schedule(games: Batch, plan: MatchPlan) -> Iterator[_SavedGame]:
    unchecked_tags = {}  # by the game's Round tag
    for row, tags in enumerate(games.tag_table().as_dicts()):
        is_repeated = tags.get("Round") in unchecked_tags
        if tags.get("Event") != MATCH_EVENT or is_repeated or not games["result"][row]:
            raise UtttError(f"game {row + 1} is not one of this match, so the match cannot be resumed")
        unchecked_tags[tags.get("Round")] = tags
    if np.any(games["rules"] != plan.rules.bits):
        raise UtttError(f"its games are not under {plan.rules} rules; {_RESUME_ADVICE}")

    for scheduled in plan.scheduled_games():
        if not unchecked_tags:
            return
        saved_tags = unchecked_tags.pop(str(scheduled.number), None)
        if saved_tags is not None:
            planned_tags = scheduled.tags(plan.time_control)
            saved_game = _SavedGame(scheduled, saved_tags)
            _check_tags(saved_game, planned_tags, [*_OPTIONAL_TAGS, *planned_tags])
            yield saved_game
    if unchecked_tags:
        raise UtttError(f"it has rounds beyond the {plan.total_games:,} games that were asked for; raise --games")


def _check_tags(game: _SavedGame, planned_tags: dict[str, str], names: list[str]) -> None:
    for name in names:
        saved_value, planned_value = game.tags.get(name, ""), planned_tags.get(name, "")
        if saved_value.split() != planned_value.split():
            saved = f"{name} {saved_value!r:.200}" if saved_value else f"no {name}"
            planned = repr(planned_value) if planned_value else "none"
            raise UtttError(f"round {game.scheduled.number} has {saved} instead of {planned}; {_RESUME_ADVICE}")


def _check_players(saved_games: list[_SavedGame], notes: Notes) -> None:
    """Raise UtttError if a player is not the one that played under its name. Add a note if the record does not say."""
    unrecorded_names = {}
    # The players of a tuning have different names and the same files.
    records: dict[BotFiles, list[tuple[Player, dict[str, str]]]] = defaultdict(list)
    for game in saved_games:
        for side, player in enumerate(game.scheduled.players):
            names = [SIDES[side] + name for name in DESCRIPTION_TAGS]
            if any(name in game.tags for name in names):
                _check_tags(game, player.description_tags(side), names)
                if player.files:
                    records[player.files].append((player, recorded_hashes(game.tags, side)))
            elif player.text:
                unrecorded_names[player.name] = True
    for files, player_records in records.items():
        first_player, _ = player_records[0]
        _check_files(first_player, files, [hashes for _, hashes in player_records])
    if unrecorded_names:
        message = f"the saved games have no command or hash for {join_names(list(unrecorded_names))}"
        notes.add("no hashes", f"{message}, so a changed bot cannot be noticed")


def _check_files(player: Player, files: BotFiles, hashes_by_game: list[dict[str, str]]) -> None:
    # A file that some game does not list is one that the bot writes.
    names = [name for name in hashes_by_game[0] if all(name in hashes for hashes in hashes_by_game)]
    present_hashes = files.hashes
    changed = [name for name in names if any(hashes[name] != present_hashes.get(name) for hashes in hashes_by_game)]
    if changed:
        raise UtttError(
            f"{join_names(changed)} changed after these games were played, so {player.name} is no longer the same "
            "bot; restore that version, or start afresh with another output"
        )
    files.keep_only(names)


def _recorded_opening(tags: dict[str, str]) -> Opening:
    """Return the opening that a game was given. It has no moves if there was none, or if a bot did not follow it."""
    moves = tags.get("Opening", "").split()
    if not all(move in GRID.squares_by_text for move in moves):
        return Opening()
    return Opening(tuple(GRID.squares_by_text[move] for move in moves))
