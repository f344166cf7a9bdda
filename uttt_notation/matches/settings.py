"""Checks the players and settings that a user gives for a match, and turns them into the plan of its games."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Literal

from ..basics.errors import UtttError, check_count
from ..basics.notes import Notes
from ..basics.text import join_names
from ..basics.threads import thread_count
from ..game.rules import Rules, parse_rules
from ..records.batch import Batch
from ..records.batch_to_trees import batch_to_trees
from ..stats.player_names import is_named, name_key
from .clocks import DEFAULT_MARGIN, DEFAULT_MOVE_TIME, TimeControl
from .codingame import CodinGameAdapter
from .openings import BalancedOpenings, OpeningSupply, opening_from_tree
from .players import Player
from .riddles import RiddlesAdapter
from .schedule import MatchPlan, Opening
from .ugi import UgiAdapter

# A command, the name of a built-in player, or a function that chooses a move for a Turn.
PlayerSpec = str | Callable[..., object]
# Reads the user's openings. It is given the rules of the match, which apply to games that state none.
OpeningReader = Callable[[Rules], Iterable[Batch]]

_DEFAULT_GAMES = 100
# A match with an SPRT and no number of games goes on until the test is decided, or for this many games.
_MAX_SPRT_GAMES = 100_000


@dataclass
class PlaySettings:
    """How bots are to be run, as the user gave it and not yet checked. The fields are named like the flags."""

    move_time: int | None = None
    clock: str | None = None
    margin: int | None = None
    nodes: int | None = None
    depth: int | None = None
    # UGI options. The key "Hash" is for every UGI bot, and "new.Hash" is for the player named new.
    options: Mapping[str, object] = field(default_factory=dict)
    concurrency: int | None = None
    seed: int = 0


@dataclass(kw_only=True)
class MatchSettings:
    """The settings of a match as the user gave them, not yet checked. They are named like the flags of `uttt match`."""

    play: PlaySettings
    games: int | None
    rules: str | None
    openings: Literal["balanced"] | OpeningReader | None
    sprt: tuple[float, float] | None = None
    sprt_model: str = "logistic"
    gauntlet: bool = False


def plan_match(named_specs: list[tuple[str, PlayerSpec]], settings: MatchSettings, notes: Notes) -> MatchPlan:
    """Return the plan of a match. Raises UtttError if a setting is wrong, or if a player cannot play under it."""
    players = make_players(named_specs, settings.play.options)
    has_codingame_bot = any(player.protocol is CodinGameAdapter for player in players)
    rules = parse_rules(settings.rules or (CodinGameAdapter.usual_rules if has_codingame_bot else "standard"))
    games = settings.games
    if games is None:
        games = _DEFAULT_GAMES if settings.sprt is None else _MAX_SPRT_GAMES
    check_count("games", games)
    for player in players:
        player.check_can_play(rules)

    time_control = make_time_control(settings.play, players, notes)
    players = tuple(replace(player, files=player.find_files()) for player in players)
    plan = MatchPlan(players, rules, time_control, games, settings.gauntlet, settings.play.seed)
    if settings.openings is None:
        return plan
    if settings.openings == "balanced":
        return replace(plan, opening_for_cycle=BalancedOpenings(rules, plan.seed, notes))
    openings = _read_openings(settings.openings, rules, players, limit=(games + 1) // 2)
    return replace(plan, opening_for_cycle=OpeningSupply(iter(openings), notes))


def make_time_control(settings: PlaySettings, players: tuple[Player, ...], notes: Notes) -> TimeControl:
    """Return the time control, and add a note if it treats the players differently. Raises UtttError if it is wrong."""
    margin = DEFAULT_MARGIN if settings.margin is None else settings.margin
    time_control = TimeControl.from_options(settings.move_time, settings.clock, margin, settings.nodes, settings.depth)
    if settings.move_time is None and settings.clock is None:
        usual_times = [player.protocol.usual_move_time for player in players if player.protocol]
        time_control = time_control._replace(increment=max(usual_times, default=DEFAULT_MOVE_TIME))

    has_bank = [bool(player.protocol and issubclass(player.protocol, RiddlesAdapter)) for player in players]
    if not time_control.bank and any(has_bank) and not all(has_bank):
        message = (
            "a riddles or theaigames bot also gets a time bank of 10 seconds; "
            "use --clock to give every player the same time"
        )
        notes.add("bank", message)

    if time_control.search_limit and not any(player.protocol is UgiAdapter for player in players):
        raise UtttError("only a UGI bot can play by nodes or depth, and no player is one; write NAME=ugi:COMMAND")
    timed = [player.name for player in players if player.protocol is not UgiAdapter and player.plays_by_clock]
    if time_control.is_untimed and timed:
        message = f"only UGI bots play by nodes or depth, so each move of {join_names(timed)} has"
        notes.add("timed", f"{message} {time_control.increment} ms")
    return time_control


def choose_concurrency(requested: int | None, notes: Notes) -> int:
    """Return how many games to play at once. By default one core is left free for the runner itself."""
    cores = thread_count()
    concurrency = max(cores - 1, 1) if requested is None else requested
    if concurrency < 1:
        raise UtttError("at least one game must be played at a time")
    if concurrency > cores:
        notes.add("cores", f"with more games at once than the {cores} cores, bots may lose on time")
    return concurrency


def make_players(named_specs: list[tuple[str, PlayerSpec]], options: Mapping[str, object]) -> tuple[Player, ...]:
    """Return the players, with their UGI options. Raises UtttError if a name, a command or an option is wrong."""
    taken_names = set()
    for name, spec in named_specs:
        is_usable = is_named(name) and name.isprintable() and name != "" and name == name.strip()
        if not is_usable or name_key(name) in taken_names:
            raise UtttError(f"each player needs a name of its own, and {name!r} cannot be used as one")
        if not (isinstance(spec, str) or callable(spec)):
            raise UtttError(f"{name} must be a command, a built-in player or a function, not {spec!r:.60}")
        taken_names.add(name_key(name))
    players = [
        Player.from_text(name, spec) if isinstance(spec, str) else Player(name, function=spec)
        for name, spec in named_specs
    ]
    options_by_player = _assign_options(options, players)
    return tuple(replace(player, options=options_by_player[player.name]) for player in players)


def _assign_options(options: Mapping[str, object], players: list[Player]) -> dict[str, dict[str, str]]:
    """Return each player's UGI options, by its name. An option for one player overrides the same one for all."""
    assigned: dict[str, dict[str, str]] = {player.name: {} for player in players}
    for key, value in options.items():
        text = str(value).lower() if isinstance(value, bool) else str(value)
        if not f"{key}{text}".isprintable():
            raise UtttError(f"the option {key!r} and its value must be one line of text")
        named = [player for player in players if key.startswith(f"{player.name}.")]
        owner = max(named, key=lambda player: len(player.name), default=None)  # "v1.2.Hash" is not for "v1"
        bots = [player for player in ([owner] if owner else players) if player.protocol is UgiAdapter]
        if not bots:
            raise UtttError(f"the option {key} is not for any UGI bot, and no other protocol has options")
        for bot in bots:
            if owner:
                assigned[bot.name][key.removeprefix(f"{bot.name}.")] = text
            else:
                assigned[bot.name].setdefault(key, text)
    return assigned


def _read_openings(read: OpeningReader, rules: Rules, players: tuple[Player, ...], limit: int) -> list[Opening]:
    """Read all the openings that the match will use, so that a bad one is refused before any game starts."""
    batches = (batch.without_annotations() for batch in read(rules))
    trees = chain.from_iterable(map(batch_to_trees, batches))
    openings = [opening_from_tree(tree, rules) for tree in islice(trees, limit)]
    start_position = next((opening.start for opening in openings if opening.start), None)
    for player in players:
        player.check_can_play(rules, start_position)
    return openings
