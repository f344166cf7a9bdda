"""Checks a user's request for generated games or balanced openings, and returns those as batches."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ..basics.errors import check_count
from ..basics.notes import Notes
from ..game.rules import STANDARD, parse_rules
from ..game.state import X
from ..records.batch import Batch
from ..records.game_tree import GameTree
from ..referee.read_settings import ReadSettings
from ..referee.trees_to_batch import trees_to_batch
from .balanced_openings import balanced_openings
from .self_play import SelfPlay, parse_seeded_player


def generate_games(games: int, seed: int, rules: str, players: Sequence[int | str], first: str) -> Iterator[Batch]:
    """Return seeded games between built-in players. Raises UtttError at once for a wrong argument."""
    check_count("games", games)
    settings = ReadSettings.from_text(rules=rules, first=first)
    names = [players] if isinstance(players, str | int) else players or ["random"]
    seeded_players = [parse_seeded_player(name) for name in names]
    return SelfPlay(games, seed, settings.rules or STANDARD, seeded_players, settings.first or X).play()


def generate_openings(count: int, plies: int, rules: str, seed: int, notes: Notes) -> Iterator[Batch]:
    """Return up to `count` balanced openings, each as a batch of one. Raises UtttError at once for a wrong argument."""
    check_count("openings", count)
    return _number_openings(balanced_openings(parse_rules(rules), plies, seed), count, notes)


def _number_openings(trees: Iterator[GameTree], count: int, notes: Notes) -> Iterator[Batch]:
    number = 0
    for number, tree in enumerate(islice(trees, count), 1):
        tree.number = number
        tree.tags["Round"] = str(number)
        yield trees_to_batch([tree])
    if number < count:
        notes.add("few", f"there are only {number:,} balanced openings of this length; ask for longer ones to get more")
