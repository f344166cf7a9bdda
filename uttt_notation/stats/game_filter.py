"""Describes which games the user asks for, and parses the options that say so. selection.py applies the filter."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..basics.errors import UtttError, check_count
from ..basics.text import clean_text
from ..game.rules import Rules, parse_rules
from ..game.state import RESULTS, SIDES
from ..kernel.reading import Syntax
from ..notations.moves import RECURSIVE, Notation, notation_for_levels
from ..notations.positions import parse_position
from ..notations.results import parse_result
from ..records.move_resolution import resolve_tree
from ..records.movetext_parser import parse_movetext
from ..referee.dates import AmbiguousDate, parse_date, split_time
from ..referee.notation_detection import DetectionRequest, detect_notations, make_kernel_games
from ..referee.tag_names import tag_for_field
from .target_position import TargetPosition


@dataclass(frozen=True)
class GameFilter:
    """The conditions that a game must meet. `side`, and a `result` of "win" or "loss", refer to the first player."""

    players: tuple[str, ...] = ()  # Each of these must play in the game. A name may contain the wildcard *.
    side: str | None = None  # "X", "O", "first" or "second"
    result: str | None = None  # One of RESULTS, "win" or "loss"
    since: str | None = None  # Both dates are YYYY.MM.DD, and are inclusive.
    until: str | None = None
    where: tuple[tuple[str, str], ...] = ()  # Pairs of a tag and a pattern for its value
    variant: Rules | None = None
    min_plies: int = 0
    max_plies: int | None = None
    opening: tuple[int, tuple[int, ...]] | None = None  # The number of levels of the grid, and the first squares
    reached: TargetPosition | None = None
    unique: bool = False
    sample: int | None = None
    seed: int = 0

    @property
    def has_per_game_conditions(self) -> bool:
        """Whether there is any condition apart from `unique` and `sample`, which depend on the other games."""
        return replace(self, unique=False, sample=None, seed=0) != NO_FILTER

    @property
    def player_names(self) -> tuple[str, ...]:
        """Every player's name in the filter, including those in conditions on the tags X and O."""
        return (*self.players, *(value for tag, value in self.where if tag in SIDES))

    @classmethod
    def from_text(
        cls,
        player: str | Sequence[str] | None = None,
        side: str | None = None,
        result: str | None = None,
        since: str | None = None,
        until: str | None = None,
        where: Mapping[str, str] | None = None,
        variant: str | None = None,
        min_plies: int = 0,
        max_plies: int | None = None,
        opening: str | None = None,
        reached: str | None = None,
        unique: bool = False,
        sample: int | None = None,
        seed: int = 0,
    ) -> "GameFilter":
        """Build a filter from the options as the user gave them. Raises UtttError if one is not valid."""
        players = tuple(map(clean_text, [player] if isinstance(player, str) else player or ()))
        side = _parse_side(side)
        result = _parse_result_option(result)
        if not players and (side or result in ("win", "loss")):
            raise UtttError("a filter by side, win or loss needs to know whose it is; name the player too")
        if not isinstance(where or {}, Mapping):
            raise UtttError(f"where takes a dict from tags to values, not {where!r}")
        counts = {"min_plies": min_plies, "max_plies": max_plies, "sample": sample, "seed": seed}
        for name, count in counts.items():
            if count is not None:
                check_count(name, count)
        if max_plies is not None and max_plies < min_plies:
            raise UtttError(f"no game can have at least {min_plies} marks and at most {max_plies}")
        return cls(
            players=players,
            side=side,
            result=result,
            since=since and _parse_date_limit(str(since), filler="00"),
            until=until and _parse_date_limit(str(until), filler="99"),
            where=tuple((tag_for_field(name), clean_text(str(value))) for name, value in (where or {}).items()),
            variant=None if variant is None else parse_rules(variant),
            min_plies=min_plies,
            max_plies=max_plies,
            opening=_parse_moves(opening) if opening and opening.strip() else None,
            reached=parse_target_position(reached) if reached else None,
            unique=unique,
            sample=sample,
            seed=seed,
        )


NO_FILTER = GameFilter()


def _parse_side(side: str | None) -> str | None:
    if side:
        side = side.upper() if len(side) == 1 else side.lower()
    if side not in (None, "X", "O", "first", "second"):
        raise UtttError(f"the side must be X, O, first or second, not {side!r}")
    return side


def _parse_result_option(result: str | None) -> str | None:
    if result in (None, "win", "loss"):
        return result
    code = parse_result(result or "")
    if code is None:
        raise UtttError(f"the result must be 1-0, 0-1, draw, *, win or loss, not {result!r}")
    return RESULTS[code]


def _parse_date_limit(text: str, filler: str) -> str:
    """Return the date as YYYY.MM.DD, with `filler` for a missing month or day.

    The filler "00" sorts before every day of that year or month, and "99" sorts after them.
    """
    if match := re.fullmatch(r"(\d{4})(?:[-./](0[1-9]|1[0-2]))?", text):
        year, month = match.groups()
        return f"{year}.{month or filler}.{filler}"
    try:
        date = parse_date(split_time(text)[0])
    except AmbiguousDate:
        date = None
    if date is None:
        raise UtttError(f"{text!r} is not a clear date; write 2024, 2024-05 or 2024-05-31")
    return date


def parse_target_position(position: str, moves: str = "") -> TargetPosition:
    """Parse a position and any moves that follow it. Raises UtttError.

    `position` is either a position in any notation, or the moves that lead to it from the empty board.
    """
    if _looks_like_position(position):
        target = TargetPosition(levels=parse_position(position).levels, position=position)
    else:
        levels, squares = _parse_moves(position)
        target = TargetPosition(squares, levels if squares else None)
    if moves:
        levels, squares = _parse_moves(moves)
        if squares:
            target = replace(target, moves=target.moves + squares, levels=levels)
    return target


def _looks_like_position(text: str) -> bool:
    """Return whether the text has more slashes in one word, or more digits in a row, than a move can have."""
    has_many_slashes = any(word.count("/") > 3 for word in text.split())
    return has_many_slashes or re.fullmatch(r"\s*\d{80,}\s*", text) is not None


def _parse_moves(text: str) -> tuple[int, tuple[int, ...]]:
    """Parse moves such as "e5 d6", and return the number of levels of their grid and their squares.

    The notation is detected, and grid notation is preferred if it fits. Raises UtttError.
    """
    cleaned = clean_text(text)
    parsed = parse_movetext(cleaned, Syntax.PLAIN_TEXT)
    is_recursive = bool(parsed.main.moves) and RECURSIVE.parse(parsed.main.moves[0].text) is not None
    notation = RECURSIVE if is_recursive else _detect_notation(cleaned)
    main_line, move_error = resolve_tree(parsed.main, notation)
    if error := parsed.error or move_error:
        raise UtttError(f"in {text!r}: {error.message}")
    return notation.levels, tuple(main_line.squares)


def _detect_notation(text: str) -> Notation:
    request = DetectionRequest([0], expected="grid", has_tags=True)
    [detection] = detect_notations(make_kernel_games([text]), [request])
    if detection.tied:
        notations = " and as ".join(detection.tied)
        raise UtttError(f"{text!r} reads as {notations}; write the moves in grid notation, as in 'e5 d6'")
    return notation_for_levels(detection.notation or "grid")
