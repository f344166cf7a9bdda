"""Gives each game of a pile its notation: the caller's, its own tag's, or the one that its file's first games show."""

import numpy as np

from ..basics.errors import ReadError, file_error
from ..kernel.library import Array
from ..kernel.reading import KernelGames
from ..notations.moves import NOTATIONS, ROW_COL_FROM_ONE
from ..notations.numbering import NOTATION_NUMBERS
from ..records.raw_games import RawBatch
from .game_settings import UNSPECIFIED
from .notation_detection import (
    SAMPLE_GAMES,
    Detection,
    DetectionRequest,
    detect_notations,
    is_mostly_moves,
    notation_scores,
)
from .origins import Origins
from .read_settings import ReadSettings

# Fewer moves than this fit some other notation by chance.
_FEWEST_TO_TELL = 4


class NotationAssigner:
    """Fills in the notation of some Entries. `refused` has an error for each origin that cannot be told."""

    def __init__(
        self, pile: RawBatch, entries: KernelGames, origins: Origins, tagged: Array, settings: ReadSettings
    ) -> None:
        forced = settings.notation
        self._mentions_rare_notations = settings.mentions_rare_notations
        self._entries, self._origins, self._tag_counts = entries, origins, pile.tag_counts
        self._allowed = np.zeros(len(pile), np.uint32) | np.uint32(pile.notations)
        self.errors: dict[int, ReadError] = {}
        self.of_origin = [origin.detected_notation for origin in origins.items]

        # The flag overrules a tag, but not a structure: a column called row holds a row.
        stated = tagged
        if np.any(pile.notations):
            is_only = np.bitwise_count(self._allowed) == 1
            stated = np.where(is_only & (tagged == UNSPECIFIED), np.bitwise_count(self._allowed - 1), tagged)
        if forced:
            stated = np.where(self._allows(NOTATION_NUMBERS[forced]), NOTATION_NUMBERS[forced], stated)
        self._is_open = stated == UNSPECIFIED
        if None in self.of_origin and self._is_open.any():
            self._ask_files()
        numbers = origins.per_game([NOTATION_NUMBERS[name or "grid"] for name in self.of_origin], np.int32)
        entries.options["notation"] = np.where(self._is_open, numbers, stated)
        self._ask_games(np.flatnonzero(self._is_open & ~self._allows(numbers)), fewest=0)

    def _allows(self, numbers: Array | int) -> Array:
        return np.asarray((self._allowed == 0) | (self._allowed >> numbers & 1 == 1))

    def _ask_files(self) -> None:
        games = np.flatnonzero(self._is_open & (self._entries.moves.sizes > 0))
        owners, starts = np.unique(self._origins.of_game[games], return_index=True)
        ends = np.minimum(np.append(starts[1:], len(games)), starts + SAMPLE_GAMES)
        questions = {}
        for owner, start, end in zip(owners.tolist(), starts.tolist(), ends.tolist(), strict=False):
            origin = self._origins.items[owner]
            if origin.detected_notation is None:
                questions[owner] = self._question(games[start:end].tolist(), origin.expected_notation)
        if not questions:
            return
        for owner, found in zip(questions, detect_notations(self._entries, list(questions.values())), strict=True):
            self.of_origin[owner] = found.notation
            self._note_doubt(found, owner)
            if found.tied:
                cause = f"the moves read equally well as {' and as '.join(found.tied)}"
                advice = f"say which with --notation, such as --notation {found.tied[0]}"
                self.errors[owner] = file_error(self._origins.items[owner].file, f"{cause}; {advice}")

    def _question(self, games: list[int], promised: str | None) -> DetectionRequest:
        allowed = next((int(self._allowed[game]) for game in games if self._allowed[game]), 0)
        return DetectionRequest(games, promised, allowed, any(self._tag_counts[game] for game in games))

    def reconsider(self, games: Array) -> None:
        """Files get joined end to end, so a game whose words are mostly no moves is looked at by itself."""
        games = games[self._is_open[games]]
        found = notation_scores(self._entries[games], self._entries.options["notation"][games, None])[:, 0]
        self._ask_games(games[~is_mostly_moves(found)], _FEWEST_TO_TELL)

    def _ask_games(self, games: Array, fewest: int) -> None:
        if not len(games):
            return
        answers = detect_notations(self._entries, [self._question([game], None) for game in games.tolist()])
        numbers = np.array([NOTATION_NUMBERS[answer.notation or "grid"] for answer in answers])
        found = notation_scores(self._entries[games], numbers[:, None])[:, 0]
        for place in np.flatnonzero(is_mostly_moves(found) & (found["words"] >= fewest)).tolist():
            if answers[place].notation:
                self._entries.options["notation"][games[place]] = numbers[place]
                self._note_doubt(answers[place], self._origins.of_game[games[place]])

    def _note_doubt(self, found: Detection, origin: int) -> None:
        if found.mirror and (self._mentions_rare_notations or not NOTATIONS[found.mirror].is_rare):
            message = (
                f"moves are read as {found.notation}; if they are its mirror image {found.mirror}, "
                f"which is just as legal, use --notation {found.mirror}"
            )
            self._origins.note_on_file(origin, "mirror", message)
        elif found.notation == ROW_COL_FROM_ONE.name:
            self._origins.note_on_file(origin, "from one", "rows and columns are read as counting from 1")
