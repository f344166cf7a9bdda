"""Checks the players and settings that a user gives for a match, and turns them into the plan of its games."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

from ..basics.errors import UtttError, check_count
from ..basics.notes import Notes
from ..engine.balanced_openings import DEFAULT_PLIES, balanced_openings
from ..game.rules import Rules, parse_rules
from ..records.batch import Batch
from ..records.batch_to_trees import batch_to_trees
from ..stats.player_names import is_named, name_key
from .clocks import TimeControl
from .codingame import CodinGameAdapter
from .openings import OpeningSupply, opening_from_tree
from .player_adapters import Turn
from .players import Player
from .riddles import RiddlesAdapter
from .schedule import MatchPlan, Opening

# A command, the name of a built-in player, or a function that chooses a move.
PlayerSpec = str | Callable[[Turn], object]
# Reads the user's openings. It is given the rules of the match, which apply to games that state none.
OpeningReader = Callable[[Rules], Iterable[Batch]]

_DEFAULT_GAMES = 100
# A match with an SPRT and no number of games goes on until the test is decided, or for this many games.
_MAX_SPRT_GAMES = 100_000


@dataclass(kw_only=True)
class MatchSettings:
    """The settings of a match as the user gave them, not yet checked. They are named like the flags of `uttt match`."""

    games: int | None
    rules: str | None
    move_time: int | None
    clock: str | None
    margin: int
    openings: Literal["balanced"] | OpeningReader | None
    sprt: tuple[float, float] | None
    sprt_model: str
    gauntlet: bool
    concurrency: int | None
    seed: int


def plan_match(named_specs: list[tuple[str, PlayerSpec]], settings: MatchSettings, notes: Notes) -> MatchPlan:
    """Return the plan of a match. Raises UtttError if a setting is wrong, or if a player cannot play under it."""
    players = _make_players(named_specs)
    default_rules = "most-boards" if any(player.protocol is CodinGameAdapter for player in players) else "standard"
    rules = parse_rules(settings.rules or default_rules)
    games = settings.games
    if games is None:
        games = _DEFAULT_GAMES if settings.sprt is None else _MAX_SPRT_GAMES
    check_count("games", games)
    for player in players:
        player.check_can_play(rules)

    time_control = TimeControl.from_options(settings.move_time, settings.clock, settings.margin)
    riddles_bots = sum(player.protocol is RiddlesAdapter for player in players)
    if not time_control.bank and 0 < riddles_bots < len(players):
        message = "a riddles bot also gets a time bank of 10 seconds; use --clock to give every player the same time"
        notes.add("bank", message)

    if settings.openings is None:
        return MatchPlan(players, rules, time_control, games, settings.gauntlet, settings.seed)
    if settings.openings == "balanced":
        trees = balanced_openings(rules, DEFAULT_PLIES, settings.seed)
        openings: Iterator[Opening] = (opening_from_tree(tree, rules) for tree in trees)
    else:
        pairs = (games + 1) // 2
        openings = iter(_read_openings(settings.openings, rules, players, limit=pairs))
    return MatchPlan(
        players, rules, time_control, games, settings.gauntlet, settings.seed, OpeningSupply(openings, notes)
    )


def _make_players(named_specs: list[tuple[str, PlayerSpec]]) -> tuple[Player, ...]:
    taken_names = set()
    for name, spec in named_specs:
        is_usable = is_named(name) and name.isprintable() and name != "" and name == name.strip()
        if not is_usable or name_key(name) in taken_names:
            raise UtttError(f"each player needs a name of its own, and {name!r} cannot be used as one")
        if not (isinstance(spec, str) or callable(spec)):
            raise UtttError(f"{name} must be a command, a built-in player or a function, not {spec!r:.60}")
        taken_names.add(name_key(name))
    return tuple(
        Player.from_text(name, spec) if isinstance(spec, str) else Player(name, function=spec)
        for name, spec in named_specs
    )


def _read_openings(read: OpeningReader, rules: Rules, players: tuple[Player, ...], limit: int) -> list[Opening]:
    """Read all the openings that the match will use, so that a bad one is refused before any game starts."""
    batches = (batch.without_annotations() for batch in read(rules))
    trees = chain.from_iterable(map(batch_to_trees, batches))
    openings = [opening_from_tree(tree, rules) for tree in islice(trees, limit)]
    start_position = next((opening.start for opening in openings if opening.start), None)
    for player in players:
        player.check_can_play(rules, start_position)
    return openings
