"""Takes a pile of games through the kernel's referee, which is the only source of verdicts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from ..kernel import reading as kernel
from ..kernel.library import Array
from ..kernel.reading import GAME_OPTIONS, KernelGames, RefereeOutput, Status, Syntax
from ..notations.parsers import is_fast_path_disabled
from ..records.batch import Ending
from ..records.raw_games import GameError, RawBatch, too_many_error
from .game_settings import coded_columns, read_game_settings, unclear_result_message
from .grammar_fallback import ReparsedGame, canonicalise_starts, games_with_status, referee_with_fallback, reparse_moves
from .notation_assignment import NotationAssigner
from .notation_detection import notation_scores
from .origins import Origin, Origins, ResultCodes, ResultStyle
from .read_settings import ON_ILLEGAL, ReadSettings
from .result_codes import CodedGame, describe_codes, infer_result_codes, is_code

_DISAGREES = "the annotated moves differ from the bare ones beside them; empty one of the two"


class BatchValidator:
    """A pile made ready for the kernel. `faults` has the games that cannot be refereed, and why."""

    def __init__(self, pile: RawBatch, origins: Sequence[Origin], options: ReadSettings) -> None:
        self.raw_batch, self.options = pile, options
        self.origins = Origins(origins)
        self.settings = read_game_settings(pile, self.origins, options)
        self.errors = self.settings.errors
        self.reparsed: dict[int, ReparsedGame] = {}

        setups = np.zeros(len(pile), GAME_OPTIONS)
        setups["rules"] = self.settings.rules
        setups["first"] = np.maximum(self.settings.first, 0)
        setups["claims"] = self.settings.claims
        setups["default_result"] = self.settings.default_result
        setups["syntax"] = pile.syntaxes
        setups["syntax"][list(pile.errors)] = Syntax.UNREADABLE
        self.kernel_games = KernelGames(pile.moves, self.settings.starts, setups)
        self.notations = NotationAssigner(pile, self.kernel_games, self.origins, self.settings.notation, options)
        self.codes = [origin.codes or ResultCodes() for origin in origins]
        if self.settings.has_codes:
            self._learn_codes()
        self._set_aside(self.errors)

    def with_detected_settings(self, origin: Origin) -> Origin:
        """With what the first file's games here have shown, for the rest of that file."""
        return replace(origin, detected_notation=self.notations.of_origin[0], codes=self.codes[0])

    def _learn_codes(self) -> None:
        """Referee the games without their codes, see what these go with, and read the tags again."""
        entries = self.kernel_games[np.arange(len(self.raw_batch))]
        entries.options["first"] = entries.options["claims"] = entries.options["default_result"] = 0
        verdicts = referee_with_fallback(entries)
        outcomes = verdicts["result"] * ((verdicts["status"] == Status.LEGAL) & (verdicts["ending"] == Ending.FINISHED))
        results, starters = coded_columns(self.settings)
        games = zip(results.tolist(), starters.tolist(), outcomes.tolist(), strict=True)
        for place, count in enumerate(self.origins.counts.tolist()):
            self.codes[place] = infer_result_codes(
                Counter(map(CodedGame._make, islice(games, count))), self.codes[place]
            )
            if self.codes[place] != ResultCodes():
                self.origins.note_on_file(place, "codes", describe_codes(self.codes[place]))
        self.settings = read_game_settings(self.raw_batch, self.origins, self.options, self.codes)
        self.errors = self.settings.errors
        self.kernel_games.options["first"] = np.maximum(self.settings.first, 0)
        self.kernel_games.options["claims"] = self.settings.claims

    def _set_aside(self, faults: dict[int, GameError]) -> None:
        self.errors.update(faults)
        self.kernel_games.options["syntax"][list(faults)] = Syntax.UNREADABLE

    def leave_out(self, games: Array) -> None:
        """Have the kernel pass over the games of a mask."""
        self.kernel_games.options["syntax"][games] = Syntax.UNREADABLE

    def referee(self) -> RefereeOutput:
        refereed = self._referee()
        return self._ask_kernel() if self._refuse_unclear_results(refereed.verdicts) else refereed

    def _refuse_unclear_results(self, verdicts: Array) -> bool:
        """A finished board can stand in for a field that is not understood, unless that may name a winner."""
        unclear, origins = self.settings.unclear, self.origins
        if not unclear.sizes.any():
            return False
        games = (unclear.sizes > 0) & (verdicts["status"] == Status.LEGAL)
        games &= origins.per_game([origin.result_style is ResultStyle.FIELD for origin in origins.items], bool)
        is_no_code = unclear.map_where(lambda text: "" if is_code(text) else text, games).sizes > 0
        may_be_name = self.settings.tags.has("X") & is_no_code
        is_refused = games & ((verdicts["ending"] == Ending.UNDECIDED) | may_be_name)
        if (is_kept := games & ~is_refused).any():
            remark = "is not understood; it is kept in the tag ResultText, and the board decides"
            origins.note_on_games(is_kept, "result", f"the result {unclear[is_kept].text(0)[:40]!r} {remark}")
        refused = np.flatnonzero(is_refused).tolist()
        self._set_aside(
            {game: GameError("bad-tag", unclear_result_message(unclear.text(game)), tag="Result") for game in refused}
        )
        return bool(refused)

    def _referee(self) -> RefereeOutput:
        if is_fast_path_disabled():
            self._parse(np.flatnonzero(self.kernel_games.options["syntax"] < Syntax.MOVE_LIST))
        refereed = self._ask_kernel()
        if self.raw_batch.main_lines is None and refereed.verdicts["status"].max(initial=0) < Status.TEXT_NEEDS_GRAMMAR:
            return refereed
        if len(games := self._declined(refereed, Status.START_NEEDS_GRAMMAR)):
            self._set_aside(canonicalise_starts(self.kernel_games, games))
            refereed = self._ask_kernel()
        if len(games := self._declined(refereed, Status.TEXT_NEEDS_GRAMMAR)):
            self._parse(games)
            refereed = self._ask_kernel()
        if self._compare_main_lines(refereed):
            refereed = self._ask_kernel()
        # The grammar counts tokens before "e5d6" is split, so the kernel may still find too many.
        self._set_aside(
            {game: too_many_error("moves") for game in self._declined(refereed, Status.TEXT_NEEDS_GRAMMAR).tolist()}
        )
        return refereed

    def _ask_kernel(self) -> RefereeOutput:
        return kernel.referee(self.kernel_games, ON_ILLEGAL.index(self.options.on_illegal))

    def _declined(self, refereed: RefereeOutput, ruling: Status) -> Array:
        return games_with_status(self.kernel_games, refereed.verdicts, ruling)

    def _parse(self, games: Array) -> None:
        self.notations.reconsider(games)
        if not is_fast_path_disabled():
            games = games[kernel.referee(self.kernel_games[games]).verdicts["status"] == Status.TEXT_NEEDS_GRAMMAR]
        relisted, faults = reparse_moves(self.kernel_games, games, self.options.on_illegal == "forfeit")
        self.reparsed |= relisted
        self._set_aside(faults)

    def _compare_main_lines(self, refereed: RefereeOutput) -> bool:
        """Refuse the games whose two copies of their moves differ. Returns whether there are any."""
        if self.raw_batch.main_lines is None:
            return False
        games = np.flatnonzero(
            (self.raw_batch.main_lines.sizes > 0) & (refereed.verdicts["status"] < Status.TEXT_NEEDS_GRAMMAR)
        )
        annotated, bare = self.kernel_games[games], self.kernel_games[games]
        bare.moves = self.raw_batch.main_lines[games]
        bare.options["syntax"] = np.where(bare.moves.contains_any("\0"), Syntax.MOVE_LIST, Syntax.TEXT)
        notations = annotated.options["notation"][:, None]
        one, other = (notation_scores(entries, notations)["fingerprint"][:, 0] for entries in (annotated, bare))
        self._set_aside({game: GameError("syntax", _DISAGREES) for game in games[one != other].tolist()})
        return bool((one != other).any())
