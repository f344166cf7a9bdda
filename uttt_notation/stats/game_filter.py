"""Which games the user asks for. selection.py applies it."""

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
    """`side`, and a `result` of win or loss, are about the first of `players`."""

    players: tuple[str, ...] = ()
    side: str | None = None
    result: str | None = None
    since: str | None = None
    until: str | None = None
    where: tuple[tuple[str, str], ...] = ()
    variant: Rules | None = None
    min_plies: int = 0
    max_plies: int | None = None
    opening: tuple[int, tuple[int, ...]] | None = None  # levels and squares
    reached: tuple[tuple[int, ...], int | None, str | None] | None = None  # the fields of a Goal
    unique: bool = False
    sample: int | None = None
    seed: int = 0

    @property
    def has_game_tests(self) -> bool:
        """Whether it has a test that a game passes or fails by itself."""
        return replace(self, unique=False, sample=None, seed=0) != NO_FILTER

    @property
    def player_names(self) -> tuple[str, ...]:
        """All the players that it asks for."""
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
        """Check a filter as a user spells it. Raises UtttError."""
        players = tuple(map(clean_text, [player] if isinstance(player, str) else player or ()))
        side = side and (side.upper() if len(side) == 1 else side.lower())
        if side not in (None, "X", "O", "first", "second"):
            raise UtttError(f"the side is X, O, first or second, not {side!r}")
        if result not in (None, "win", "loss"):
            if (code := parse_result(result or "")) is None:
                raise UtttError(f"the result is 1-0, 0-1, draw, *, win or loss, not {result!r}")
            result = RESULTS[code]
        if not players and (side or result in ("win", "loss")):
            raise UtttError("a side, a win or a loss is somebody's: name the player too")
        if not isinstance(where or {}, Mapping):
            raise UtttError(f"where takes a dict from tags to values, not {where!r}")
        counts = {"min_plies": min_plies, "max_plies": max_plies, "sample": sample, "seed": seed}
        for name, count in counts.items():
            if count is not None:
                check_count(name, count)
        if max_plies is not None and max_plies < min_plies:
            raise UtttError(f"no game has at least {min_plies} plies and at most {max_plies}")
        return cls(
            players,
            side,
            result,
            since and _day(str(since), "00"),
            until and _day(str(until), "99"),
            tuple((tag_for_field(name), clean_text(str(value))) for name, value in (where or {}).items()),
            None if variant is None else parse_rules(variant),
            min_plies,
            max_plies,
            typed_moves(opening) if opening and opening.strip() else None,
            typed_goal(reached) if reached else None,
            unique,
            sample,
            seed,
        )


NO_FILTER = GameFilter()


def _day(text: str, filler: str) -> str:
    if match := re.fullmatch(r"(\d{4})(?:[-./](0[1-9]|1[0-2]))?", text):
        return f"{match[1]}.{match[2] or filler}.{filler}"
    try:
        day = parse_date(split_time(text)[0])
    except AmbiguousDate:
        day = None
    if day is None:
        raise UtttError(f"{text!r} is not a clear date; write 2024, 2024-05 or 2024-05-31")
    return day


def typed_moves(text: str) -> tuple[int, tuple[int, ...]]:
    """The levels and squares of moves such as "e5 d6": in grid where they fit it. Raises UtttError."""
    parsed = parse_movetext(clean_text(text), Syntax.PLAIN_TEXT)
    is_recursive = bool(parsed.main.moves) and RECURSIVE.parse(parsed.main.moves[0].text) is not None
    spelling = RECURSIVE if is_recursive else _notation_of(clean_text(text))
    main, unread = resolve_tree(parsed.main, spelling)
    if fault := parsed.error or unread:
        raise UtttError(f"in {text!r}: {fault.message}")
    return spelling.levels, tuple(main.squares)


def _notation_of(text: str) -> Notation:
    [found] = detect_notations(make_kernel_games([text]), [DetectionRequest([0], expected="grid", has_tags=True)])
    if found.tied:
        raise UtttError(f"{text!r} reads as {' and as '.join(found.tied)}; write the moves in grid, as in 'e5 d6'")
    return notation_for_levels(found.notation or "grid")


def typed_goal(text: str) -> tuple[tuple[int, ...], int | None, str | None]:
    """A position in any notation, or the moves that lead to it, as the fields of a Goal."""
    if max((word.count("/") for word in text.split()), default=0) > 3 or re.fullmatch(r"\s*\d{80,}\s*", text):
        return (), parse_position(text).levels, text
    levels, squares = typed_moves(text)
    return squares, levels if squares else None, None


def parse_target_position(position: str, moves: str = "") -> TargetPosition:
    """A position as text or as moves, and then some more moves."""
    before, levels, text = typed_goal(position)
    more_levels, more = typed_moves(moves) if moves else (levels, ())
    return TargetPosition(before + more, more_levels if more else levels, text)
