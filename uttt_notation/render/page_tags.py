"""Decides which tags go into an HTML page.

A page is made to be shared, and its games are compressed, so nobody sees what else they carry. A form's export, for
example, gives each game a tag with a pupil's email address.
"""

from collections.abc import Iterable

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..basics.text import shorten_text
from ..engine.puzzles import GRADE_TAG, THEME_TAG
from ..records.batch import Batch
from ..records.batch_editing import with_only_tags
from ..records.tags import STRUCTURAL_TAGS
from ..referee.tag_names import tag_for_field
from ..stats.player_names import matches_pattern

# The board labels its games with these, explains a result by Termination, and recognises a puzzle by its grade.
# It recognises a game that it has recorded by GameKey, which says nothing about the players.
# Its review does not judge the moves that Opening lists.
_NEEDED_TAGS = ("X", "O", "Event", "Round", "Date", "Termination", "GameKey", "Opening", GRADE_TAG, THEME_TAG)
_MAX_NAMES_IN_A_NOTE = 20


class PageTags:
    """Removes the tags that a page does not need from its games, and remembers which those were.

    `keep_tags` names further tags to keep, as tags or as the headings that they came from. A * matches anything.
    """

    def __init__(self, keep_tags: str | Iterable[str] | None = None) -> None:
        self._patterns = [keep_tags] if isinstance(keep_tags, str) else list(keep_tags or ())
        if not all(isinstance(pattern, str) for pattern in self._patterns):
            raise UtttError(f"keep_tags takes the names of tags, not {keep_tags!r}")
        self._names_seen: dict[str, None] = {}

    def remove_unneeded(self, games: Batch) -> Batch:
        """Return the games without such tags. If they have none, the same batch is returned."""
        names = games.tag_table().names
        self._names_seen |= dict.fromkeys(names)
        kept = set(filter(self._is_kept, names))
        return games if len(kept) == len(names) else with_only_tags(games, kept)

    def add_notes(self, notes: Notes) -> None:
        """Say which tags have been left out, and which of those to keep no game has."""
        if left_out := [shorten_text(name) for name in self._names_seen if not self._is_kept(name)]:
            names = ", ".join(left_out[:_MAX_NAMES_IN_A_NOTE])
            if len(left_out) > _MAX_NAMES_IN_A_NOTE:
                names += f" and {len(left_out) - _MAX_NAMES_IN_A_NOTE:,} more"
            message = f"for privacy, the page leaves out the tags that it does not need ({names})"
            notes.add("page tags", f"{message}; --keep-tag NAME includes one")
        for pattern in self._patterns:
            if pattern != "*" and not any(_matches(name, pattern) for name in (*self._names_seen, *STRUCTURAL_TAGS)):
                notes.add(f"keep {pattern}", f"no game on the page has the tag {pattern!r}, so it cannot be kept")

    def _is_kept(self, name: str) -> bool:
        return name in _NEEDED_TAGS or any(_matches(name, pattern) for pattern in self._patterns)


def _matches(name: str, pattern: str) -> bool:
    tag_pattern = pattern if "*" in pattern else tag_for_field(pattern)
    return matches_pattern(name.casefold(), tag_pattern.casefold())
