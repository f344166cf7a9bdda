"""What the columns of somebody else's table, or the keys of their JSON, say about each game.

A field that seems to hold the starter or the result is understood, or is an error.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ..basics.text import folded_name
from ..game.state import SIDES
from ..notations.results import could_be_a_name, find_player_side, parse_result
from ..referee.result_codes import is_code
from ..referee.tag_names import likely_tag_for_field, tag_for_field
from .labels import players_in
from .respelling import spreadsheet_day
from .source import Source

# With such a field, the first player need not have been X.
_SIDE_FIELD = re.compile("is[xo]$|side|symbol|(?<!re)marks?$|colou?r|play(s|ed|ing)as|who(was|is|had|played)[xo]")
_SOME_START = re.compile("first|start|beg[aiu]n|open")
_SOME_RESULT = re.compile("wi[nm]|won|victor|champ|score")
_SIDE_STARTS = re.compile("([xo])(starts|started|(went|goes|moves|moved)?first)")
_YES = ("true", "yes", "y", "1")
_NO = ("false", "no", "n", "0")
_UNNAMED = re.compile("column[0-9]+")


class Role(NamedTuple):
    """One tag that a field gives, and any change that its values need."""

    field: str
    tag: str
    change: Callable[[str], str] | None = None


def unnamed_field(place: int) -> str:
    return f"column {place + 1}"


def roles_of(sample: Mapping[str, Sequence[str]], source: Source, has_movers: bool = False) -> list[Role]:
    """From each field's first values. Raises ReadError for one that names players and cannot be understood."""
    fields = _Fields(sample, source.options.columns)
    fields.find_players()
    fields.find_starter_and_result(has_movers)
    if not has_movers:
        fields.refuse_the_unclear(source)
    return fields.roles()


def tell_roles(roles: Sequence[Role], source: Source) -> None:
    if guessed := [f"{role.field[:40]!r} as {role.tag}" for role in roles if role.tag != tag_for_field(role.field)]:
        source.notes.add("roles", f"reading {', '.join(guessed)}; --columns can say otherwise")


class _Fields:
    def __init__(self, sample: Mapping[str, Sequence[str]], told: Collection[str]) -> None:
        self._sample = sample
        self._open = [field for field in sample if field not in told and not field.startswith("tag:")]
        self._tags = {field: tag_for_field(field) for field in sample}
        self._changed: list[Role] = []

    def roles(self) -> list[Role]:
        taken = {role.field for role in self._changed}
        tags = {field: tag for field, tag in self._tags.items() if field not in taken}
        return [*self._changed, *(Role(field, tag, self._change_of(field)) for field, tag in tags.items())]

    def _change_of(self, field: str) -> Callable[[str], str] | None:
        days = self._sample[field] if self._tags[field] == "Date" else ()
        return spreadsheet_day if any(spreadsheet_day(day) != day for day in days) else None

    def _lacks(self, tag: str) -> bool:
        return tag not in self._tags.values() and all(role.tag != tag for role in self._changed)

    def _free(self) -> list[str]:
        """The fields that have no meaning yet."""
        meant = (*SIDES, "Result", "First", "Variant", "FEN", "Date", "Notation")
        return [field for field in self._open if self._tags[field] not in meant]

    def _values(self, field: str) -> list[str]:
        return list(filter(None, self._sample[field]))

    def _holds_names(self, field: str) -> bool:
        values = self._values(field)
        is_filled = 2 * len(values) >= len(self._sample[field])
        return is_filled and any(re.match(r"[^\W\d]", value) and could_be_a_name(value) for value in values)

    def find_players(self) -> None:
        if not (self._lacks("X") and self._lacks("O")):
            return
        names = list(filter(self._holds_names, self._open))
        for field in names:
            are_pairs = [bool(players_in(value)[0]) for value in self._values(field)]
            if 2 * sum(are_pairs) > len(are_pairs):
                self._changed += [Role(field, side, partial(_player, side)) for side in SIDES]
                return
        pair = _pair_in(names)
        sides_vary = any(_SIDE_FIELD.search(folded_name(field)) for field in self._free() if field not in pair)
        if pair and not (sides_vary and "x" not in folded_name(pair[0])):
            self._tags |= dict(zip(pair, SIDES, strict=True))

    def find_starter_and_result(self, has_movers: bool) -> None:
        for field in self._free():
            side = _SIDE_STARTS.fullmatch(folded_name(field))
            tag = likely_tag_for_field(field) or self._tag_by_values(field, has_movers)
            if side and self._lacks("First"):
                self._changed.append(Role(field, "First", partial(_starter, side[1].upper())))
            elif tag in ("First", "Result") and self._lacks(tag):
                self._tags[field] = tag

    def refuse_the_unclear(self, source: Source) -> None:
        for field in self._free():
            if self._lacks("Result") and self._lacks("First") and self._names_players(field):
                self._ask_about(field, source)

    def _tag_by_values(self, field: str, has_movers: bool) -> str:
        values, name = self._values(field), folded_name(field)
        if not values or (has_movers and len(set(self._sample[field][:3])) > 1):
            return ""
        if all(re.fullmatch("[01½][-–][01½]|1/2-1/2|\\*", value) for value in values) and set(values) != {"*"}:
            return "Result"
        if _UNNAMED.fullmatch(name):
            is_coded = all(map(is_code, values)) and len(set(values)) <= 3 and not is_counting(values[:3])
            return "Result" if is_coded or self._names_sides(field) else ""
        if not self._names_sides(field):
            return ""
        if _SOME_START.search(name):
            return "First"
        return "Result" if _SOME_RESULT.search(name) else ""

    def _pairs(self) -> list[tuple[str, ...]]:
        rows = max(map(len, self._sample.values()), default=0)
        columns = {tag: self._sample[field] for field, tag in self._tags.items()}
        for field, tag, change in self._changed:
            columns[tag] = list(map(change or str, self._sample[field]))
        return list(zip(*(columns.get(side, [""] * rows) for side in SIDES), strict=False))

    def _names_sides(self, field: str) -> bool:
        """Whether each value is a side, a player of its game, or a draw."""
        games = zip(self._sample[field], self._pairs(), strict=False)
        return all(parse_result(value, players) is not None for value, players in games)

    def _names_players(self, field: str) -> bool:
        games = zip(self._sample[field], self._pairs(), strict=False)
        sides = (find_player_side(value, players) for value, players in games if value)
        return self._names_sides(field) and any(side is not None for side in sides)

    def _ask_about(self, field: str, source: Source) -> None:
        flags = " or ".join(source.columns_flag({tag: field}) for tag in ("First", "Result"))
        raise source.error(
            f"{field[:40]!r} names a player of each game, and may say who started or who won; "
            f"say which with {flags}, or keep it as a tag with {source.columns_flag({'Note': field})}"
        )


def _pair_in(fields: Sequence[str]) -> tuple[str, ...]:
    """Two fields of names that are called like "Player 1" and "Player 2", or that have no headings."""
    by_name = {folded_name(field): field for field in fields}
    who = "player|p|agent|bot|engine|pupil|student|name|team|"
    pairs = ("x", "o"), ("0", "1"), ("1", "2"), ("one", "two"), ("a", "b"), ("first", "second"), ("home", "away")
    for one, other in pairs:
        for name, field in by_name.items():
            match = re.fullmatch(f"((?:{who})){one}((?:{who})(?:name)?)", name)
            if match and (partner := by_name.get(f"{match[1]}{other}{match[2]}")):
                return field, partner
    unnamed = tuple(field for name, field in by_name.items() if _UNNAMED.fullmatch(name))
    return unnamed[:2] if len(unnamed) in (2, 3) else ()


def _player(side: str, text: str) -> str:
    """A text that names no pair is kept whole, as X."""
    players = {tag.name: tag.value for tag in players_in(text)[0]} or {"X": text}
    return players.get(side, "")


def _starter(side: str, answer: str) -> str:
    """From the answer to whether this side started."""
    if answer.lower() in _NO:
        return "O" if side == "X" else "X"
    return side if answer.lower() in _YES else answer


def is_counting(cells: Sequence[str]) -> bool:
    """Whether these are three or more whole numbers, each one more than the last."""
    numbers = [int(match[1]) for cell in cells if (match := re.fullmatch(r"([0-9]{1,9})(?:\.0|[.)])?", cell))]
    return len(numbers) == len(cells) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
