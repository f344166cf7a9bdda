"""A pile of games as written to a batch of the valid ones and a problem for each other."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from ..kernel.library import Array
from ..kernel.reading import Status
from ..kernel.string_column import StringColumn, offsets_from_sizes
from ..notations.numbering import NOTATION_NUMBERS, NOTATIONS_BY_NUMBER
from ..records import arrow
from ..records.batch import SCHEMA, Batch, DeferredColumns, Ending
from ..records.raw_games import RawBatch
from ..records.tags import TagTable
from .game_settings import GameSettings
from .notation_detection import RECURSIVE_BIT
from .origins import Origin, ResultStyle
from .problem_builder import build_problems
from .problems import Problem
from .read_settings import ReadSettings
from .validator import BatchValidator

MAX_EXAMPLES = 5
_RESULT_TOKEN = re.compile(r"(?<!\S)(1-0|0-1|0-0|1/2-1/2|½-½|\*)\s*+(\{[^}]*+\}\s*+)*+$")


@dataclass
class ValidationSummary:
    """Games counted by format, by the bits of their rule set and by notation, and the valid ones by ending."""

    formats: Counter[str] = field(default_factory=Counter)
    rules: Counter[int] = field(default_factory=Counter)
    notations: Counter[str] = field(default_factory=Counter)
    endings: Counter[int] = field(default_factory=Counter)
    examples: dict[int, list[tuple[str, int]]] = field(default_factory=dict)  # of each odd ending: file and number

    def add(self, other: "ValidationSummary") -> None:
        self.formats += other.formats
        self.rules += other.rules
        self.notations += other.notations
        self.endings += other.endings
        for ending, games in other.examples.items():
            self.examples[ending] = [*self.examples.get(ending, ()), *games][:MAX_EXAMPLES]


def _has_token(moves: StringColumn, game: int) -> bool:
    return _RESULT_TOKEN.search(moves.text(game)[-300:]) is not None


def _counted(values: Array) -> Counter[int]:
    return Counter({value: count for value, count in enumerate(np.bincount(values).tolist()) if count})


class ValidationResult:
    """The verdicts on a pile. The games of a file whose notation cannot be told have none, and are in `errors`."""

    def __init__(self, pile: RawBatch, origins: Sequence[Origin], options: ReadSettings) -> None:
        hearing = self.validator = BatchValidator(pile, origins, options)
        self.errors = list(hearing.notations.errors.values())
        self.notes = hearing.origins.notes
        self._is_judged = np.ones(len(pile), bool)
        if self.errors:
            self._is_judged = ~np.isin(hearing.origins.of_game, list(hearing.notations.errors))
            hearing.leave_out(~self._is_judged)
        self._refereed = hearing.referee()
        self.is_valid = self._refereed.verdicts["status"] == Status.LEGAL
        self.kept = np.flatnonzero(self._refereed.verdicts["is_kept"])  # the games of the batch
        self.count = int(self._is_judged.sum())
        self._note_cut_files()
        invalid = np.flatnonzero(self._is_judged & ~self.is_valid)
        self.problems = self.build_problems(invalid) if len(invalid) else []

    def build_problems(self, games: Array) -> list[Problem]:
        return build_problems(self.validator, self._refereed, games)

    @cached_property
    def _notations(self) -> Array:
        setups = self.validator.kernel_games.options
        return np.where(setups["rules"] & RECURSIVE_BIT, np.uint8(NOTATION_NUMBERS["board-cell"]), setups["notation"])

    def summary(self) -> ValidationSummary:
        hearing = self.validator
        formats: Counter[str] = Counter()
        for place, origin in enumerate(hearing.origins.items):
            formats[origin.format] += 0 if place in hearing.notations.errors else len(origin.game_numbers)
        notations = _counted(self._notations[self._is_judged])
        return ValidationSummary(
            formats,
            _counted(hearing.settings.rules[self._is_judged]),
            Counter({NOTATIONS_BY_NUMBER[number].name: count for number, count in notations.items()}),
            _counted(self._refereed.verdicts["ending"][self.is_valid]),
            {ending: self._examples(ending) for ending in Ending if ending != Ending.FINISHED},
        )

    def _examples(self, ending: Ending) -> list[tuple[str, int]]:
        origins = self.validator.origins
        games = np.flatnonzero(self.is_valid & (self._refereed.verdicts["ending"] == ending))[:MAX_EXAMPLES].tolist()
        return [(origins.items[origins.of_game[game]].file, int(origins.game_numbers()[game])) for game in games]

    def _note_cut_files(self) -> None:
        """A last game that stops with no result token, when the one before it has one."""
        origins, moves = self.validator.origins, self.validator.raw_batch.moves
        lasts = origins.counts.cumsum() - 1
        for place in np.flatnonzero(origins.counts > 1).tolist():
            last = int(lasts[place])
            is_open = self.is_valid[last] and self._refereed.verdicts["ending"][last] != Ending.FINISHED
            ends_pgn_file = origins.items[place].is_last and origins.items[place].result_style is ResultStyle.TOKEN
            if is_open and ends_pgn_file and _has_token(moves, last - 1) and not _has_token(moves, last):
                remark = "its last game stops without the result that the others end with; the file may be cut off"
                origins.note_on_file(place, "cut off", remark)

    @cached_property
    def batch(self) -> Batch:
        origins, entries, verdicts = self.validator.origins, self.validator.kernel_games, self._refereed.verdicts
        if len(self.kept) < len(entries):
            entries, verdicts = entries[self.kept], verdicts[self.kept]
        files = arrow.from_strings(StringColumn.from_strings([origin.file for origin in origins.items]))
        ends = offsets_from_sizes(verdicts["plies"])
        is_annotated = (verdicts["comments"] > 0) | verdicts["has_tree"]
        numbers = {
            "game": origins.game_numbers()[self.kept],
            "rules": entries.options["rules"],
            "syntax": entries.options["syntax"],
            "notation": self._notations[self.kept],
            "has_tree": verdicts["has_tree"].view(np.uint8),
            **{name: verdicts[name] for name in ("ending", "first", "result", "comments")},
        }
        columns = {
            **{name: arrow.from_numbers(values) for name, values in numbers.items()},
            "file": pa.DictionaryArray.from_arrays(arrow.from_numbers(origins.of_game[self.kept]), files, safe=False),
            "boards": pa.FixedSizeListArray.from_arrays(arrow.from_numbers(verdicts["boards"].ravel()), 3),
            "squares": arrow.from_lists(SCHEMA.field("squares").type, ends, arrow.from_numbers(self._refereed.squares)),
            "events": arrow.from_lists(SCHEMA.field("events").type, ends, arrow.from_numbers(self._refereed.events)),
            "start": arrow.from_strings(entries.starts, entries.starts.sizes > 0),
        }
        tags = partial(_kept_tags, self.validator.settings, self._refereed.verdicts)
        return Batch(
            pa.Table.from_arrays(list(columns.values()), list(columns)),
            DeferredColumns(tags, entries.moves.where(is_annotated)),
        )


def _kept_tags(heads: GameSettings, verdicts: Array) -> TagTable:
    if not verdicts["status"].any():
        return heads.free_tags
    is_cut_short = verdicts["is_cut_short"][verdicts["is_kept"]]
    kept = heads.free_tags.take_games(verdicts["is_kept"])
    kept.put("Termination", is_cut_short, StringColumn.from_strings(["illegal move"] * int(is_cut_short.sum())))
    return kept
