"""Tells the user how players' names were treated: which spellings were merged, and which names matched nobody."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from ..basics.notes import Notes
from ..game.state import SIDES
from ..pipeline.validation import ChunkResult, T
from ..referee.problems import Problem
from ..stats.player_names import Aliases, Roster, is_named, name_key
from .batch_job import JobOutput

_MAX_NAMES_IN_A_NOTE = 8
_MAX_NAME_LENGTH = 40
_MAX_SUGGESTIONS = 3
# Suggestions are chosen among this many of the most frequent names.
_SUGGESTION_POOL = 1000


def track_aliases(
    results: Iterable[ChunkResult[JobOutput[T]]], aliases: Aliases, notes: Notes, warns_of_unused: bool
) -> Iterator[ChunkResult[JobOutput[T]]]:
    """Yield the same results, with the players of their invalid games renamed as those of the valid ones are.

    A note is added if an alias merges two opponents and, with `warns_of_unused`, for each alias that matches no player.
    """
    unused = {name_key(name): name for name in aliases.given} if warns_of_unused else {}
    for result in results:
        aliased_names = [name for problem in result.problems for name in _rename_players(problem, aliases)]
        if output := result.value:
            aliased_names += output.aliased_names
            if output.merged_opponents:
                one, other = output.merged_opponents
                notes.add("alias met", f"{one!r} and {other!r} play each other, but an alias makes them one player")
        for name in aliased_names:
            unused.pop(name_key(name), None)
        yield result
    for name in unused.values():
        notes.add(f"alias {name}", f"no player is called {name!r}, so that alias changes nothing")


def _rename_players(problem: Problem, aliases: Aliases) -> list[str]:
    """Apply the aliases to the tags of an invalid game. Returns the names that were replaced."""
    players = {side: problem.tags[side] for side in SIDES if side in problem.tags}
    renames = aliases.renames_for(Roster.from_names(players.values()))
    problem.tags |= {side: renames.get(name, name) for side, name in players.items()}
    return list(renames)


def note_spelling_variants(roster: Roster, notes: Notes) -> None:
    """Say which spellings of a name count as one player, and which are kept apart because they play each other."""
    merged = []
    kept_apart = []
    for commonest, *others in roster.variants():
        other_spellings = " and ".join(map(_quote, others[:_MAX_NAMES_IN_A_NOTE]))
        if name_key(commonest) in roster.contested:
            kept_apart.append(f"{_quote(commonest)} and {other_spellings}")
        else:
            merged.append(f"{other_spellings} as {_quote(commonest)}")
    if merged:
        notes.add("merged names", f"names typed in different ways are counted as one player: {_join_some(merged)}")
    if kept_apart:
        notes.add("rival names", f"names that look alike but play each other are kept apart: {_join_some(kept_apart)}")


def note_unknown_players(roster: Roster, patterns: Iterable[str], notes: Notes) -> None:
    """Add a note, with any similar names, for each name in a filter that matches no player."""
    for pattern in patterns:
        if not roster.spellings or any(roster.matches(name, pattern) for name in roster.spellings):
            continue
        message = f"no player is called {pattern!r}"
        if suggestions := _suggest_names(pattern, roster):
            message += f"; did you mean {' or '.join(map(_quote, suggestions))}?"
        notes.add(f"nobody {pattern}", message)


def _suggest_names(wanted: str, roster: Roster) -> list[str]:
    names = [name for name, _ in roster.spellings.most_common(_SUGGESTION_POOL) if is_named(name)]
    longer_names = [name for name in names if name_key(wanted) in name_key(name)]
    return (longer_names or get_close_matches(wanted, names))[:_MAX_SUGGESTIONS]


def _quote(name: str) -> str:
    return repr(name[:_MAX_NAME_LENGTH])


def _join_some(items: list[str]) -> str:
    text = "; ".join(items[:_MAX_NAMES_IN_A_NOTE])
    if len(items) > _MAX_NAMES_IN_A_NOTE:
        text += f"; and {len(items) - _MAX_NAMES_IN_A_NOTE:,} more"
    return text
