"""What tags say about how to referee each game: its rules, starter, notation and results.

A meaning is worked out once for each distinct value, and then spread over the games that have it.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..basics.errors import UtttError
from ..game.rules import parse_rules
from ..game.state import NO_RESULT, SIDES
from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..notations.moves import get_notation
from ..notations.numbering import NOTATION_NUMBERS
from ..notations.results import DOUBLE_FORFEIT, could_be_a_name, find_player_side, parse_result
from ..records.raw_games import GameError, RawBatch
from ..records.tags import STRUCTURAL_TAGS, TagTable
from .origins import Origins, ResultCodes, ResultStyle
from .read_settings import ReadSettings
from .result_codes import is_code
from .tag_normalisation import REPEAT, default_column, is_unspecified, normalise_tags

UNSPECIFIED = -1
# The tag with which `repair` keeps a game invalid whose moves it can only quote.
NOT_REPAIRED = ("Unreadable", "type the moves below, and delete this tag")
Players = tuple[str, ...]


@dataclass
class GameSettings:
    """A column for each thing that tags settle. `first` and `notation` are UNSAID where nothing does."""

    tags: TagTable
    rules: Array
    first: Array
    notation: Array
    starts: StringColumn
    claims: Array  # a bit for each result that a Result tag states
    first_claim: Array
    default_result: Array
    unclear: StringColumn  # each game's Result, if that is not understood
    has_codes: bool
    errors: dict[int, GameError] = field(default_factory=dict)

    @cached_property
    def free_tags(self) -> TagTable:
        """All but the structural ones."""
        tags = replace(self.tags)
        tags.keep_rows(np.array([name not in STRUCTURAL_TAGS for name in tags.names], bool).take(tags.codes))
        return tags


def read_game_settings(
    pile: RawBatch, origins: Origins, options: ReadSettings, codes: Sequence[ResultCodes] | None = None
) -> GameSettings:
    """Until the `codes` of each origin are given, results that may be codes are passed over."""
    tags = normalise_tags(pile, origins, options.dates)
    if codes:
        _decode(tags, origins, codes)
    has_codes = codes is None and _has_codes(tags, origins)
    faults = {game: replace(fault) for game, fault in pile.errors.items()}
    _refuse_unrepaired(tags, faults)
    rules = _settled(tags, "Variant", lambda text, _: parse_rules(text).bits, faults)
    first = _settled(tags, "First", _read_side, faults)
    notation = _settled(tags, "Notation", lambda text, _: NOTATION_NUMBERS[get_notation(text).name], faults)
    starts = _starts(tags, faults)
    results = tags.column("Result")
    claims, first_claim, unclear = _results(tags, results)
    _keep_double_forfeits(tags, results, first_claim)
    if not has_codes:
        _keep_unclear(tags, unclear, origins)
    default_result = np.zeros(len(pile), np.uint8)
    if any("Result" in origin.tags for origin in origins.items):
        _, default_result, unclear_default = _results(tags, default_column(origins, "Result"))
        _keep_unclear(tags, unclear_default, origins)

    rules = np.where(
        rules == UNSPECIFIED, origins.per_game([origin.rules for origin in origins.items], np.int32), rules
    )
    if options.first is not None:
        first = np.where(first == UNSPECIFIED, options.first, first)
    return GameSettings(
        tags, rules, first, notation, starts, claims, first_claim, default_result, unclear, has_codes, faults
    )


def _refuse_unrepaired(tags: TagTable, faults: dict[int, GameError]) -> None:
    name, value = NOT_REPAIRED
    for row in tags.rows(name).tolist():
        if tags.values.text(row) == value:
            faults[int(tags.game_of_row[row])] = GameError("syntax", f"this game could not be read: {value}", tag=name)


def _distinct(tags: TagTable, values: StringColumn, may_name_players: bool) -> tuple[Array, list[tuple[str, Players]]]:
    """A code for each game, and each code's value with the players, where these could matter to it."""
    codes, texts = values.factorize()
    if not (may_name_players and any(map(could_be_a_name, texts))):
        return codes, [(text, ()) for text in texts]
    players = [tags.column(side) for side in SIDES]
    x_codes, o_codes = (column.factorize_rows()[0].astype(np.int64) for column in players)
    keys = (x_codes * tags.game_count + o_codes) * tags.game_count + codes
    _, games, codes = np.unique(keys, return_index=True, return_inverse=True)
    pairs = zip(*(column[games].tolist() for column in players), strict=True)
    return codes, list(zip(values[games].tolist(), pairs, strict=True))


def _settled(tags: TagTable, name: str, meaning: Callable[[str, Players], int], faults: dict[int, GameError]) -> Array:
    """Each game's meaning of one tag, or UNSAID. A game where `meaning` raises UtttError gets a fault."""
    if name not in tags.names:
        return np.full(tags.game_count, UNSPECIFIED, np.int32)
    codes, cases = _distinct(tags, tags.column(name), name == "First")
    meanings, errors = [], {}
    for code, (text, players) in enumerate(cases):
        try:
            meanings.append(_agreed(name, [meaning(value, players) for value in _values(text)]))
        except UtttError as error:
            meanings.append(UNSPECIFIED)
            errors[code] = str(error)
    for game in np.flatnonzero(np.isin(codes, list(errors))).tolist() if errors else ():
        faults.setdefault(game, GameError("bad-tag", errors[codes[game]], tag=name))
    return np.asarray(np.array(meanings, np.int32)[codes])


def _values(text: str) -> list[str]:
    return [] if text in ("", "?") else text.split(REPEAT)


def _agreed(name: str, meanings: list[int]) -> int:
    if len(set(meanings)) > 1:
        raise UtttError(f"{name} is given twice, with different values")
    return meanings[0] if meanings else UNSPECIFIED


def _read_side(text: str, players: Players) -> int:
    side = SIDES.index(text.upper()) if text.upper() in SIDES else find_player_side(text, players)
    if side is None:
        raise UtttError(f"First must be X or O, not {text[:40]!r}")
    return side


def _starts(tags: TagTable, faults: dict[int, GameError]) -> StringColumn:
    if "FEN" not in tags.names:
        return StringColumn.empty(tags.game_count)
    starts = tags.column("FEN")
    for game in np.flatnonzero(starts.contains_any(REPEAT)).tolist():
        faults.setdefault(game, GameError("bad-tag", "FEN is given twice, with different values", tag="FEN"))
    starts = starts.map_where(lambda text: "" if text.lower() == "startpos" else text, starts.sizes == len("startpos"))
    return starts.where(~is_unspecified(starts))


def _has_codes(tags: TagTable, origins: Origins) -> bool:
    if not any(origin.result_style.may_be_a_code for origin in origins.items):
        return False
    values = (text for name in ("Result", "First") for text in tags.column(name).factorize()[1])
    return any(is_code(text) and could_be_a_name(text) for text in values)


def coded_columns(heads: GameSettings) -> tuple[StringColumn, StringColumn]:
    """Each game's code for its result, and its starter or the code for that. Either may be empty."""
    results = heads.unclear.map_where(lambda text: text * is_code(text), heads.unclear.sizes > 0)
    is_open = heads.first == UNSPECIFIED
    starters = heads.tags.column("First").map_where(lambda text: text * is_code(text), is_open)
    return results, starters.replace_rows(~is_open, StringColumn.from_strings(SIDES)[heads.first[~is_open]])


def _decode(tags: TagTable, origins: Origins, codes: Sequence[ResultCodes]) -> None:
    for name, meanings in (("Result", [each.results for each in codes]), ("First", [each.starters for each in codes])):
        rows = tags.rows(name)
        found, texts = tags.values[rows].factorize()
        keys = origins.of_game[tags.game_of_row[rows]].astype(np.int64) * len(texts) + found
        keys, places = np.unique(keys, return_inverse=True)
        pairs = (divmod(key, len(texts)) for key in keys.tolist())
        meant = [meanings[origin].get(texts[code], texts[code]) for origin, code in pairs]
        tags.values = tags.values.replace_rows(rows, StringColumn.from_strings(meant)[places])


def _results(tags: TagTable, written: StringColumn) -> tuple[Array, Array, StringColumn]:
    """Each game's claims as bits, its first claim, and any text that is no result."""
    codes, cases = _distinct(tags, written, True)
    claims, first_claims, strange = [], [], []
    for text, players in cases:
        results = {value: parse_result(value, players) for value in _values(text)}
        stated = [result for result in results.values() if result]
        claims.append(sum({1 << result for result in stated}))
        first_claims.append(stated[0] if stated else NO_RESULT)
        strange.append(next((value for value, result in results.items() if result is None), ""))
    return (
        np.array(claims, np.uint8)[codes],
        np.array(first_claims, np.uint8)[codes],
        StringColumn.from_strings(strange)[codes],
    )


def _keep_double_forfeits(tags: TagTable, results: StringColumn, claims: Array) -> None:
    games = (claims == NO_RESULT) & (results.sizes == len(DOUBLE_FORFEIT))
    if games.any():
        games[games] = [text == DOUBLE_FORFEIT for text in results[games].tolist()]
        games &= ~tags.has("ResultText")
        tags.put("ResultText", games, results[games])


def _keep_unclear(tags: TagTable, unclear: StringColumn, origins: Origins) -> None:
    if not (is_unclear := unclear.sizes > 0).any():
        return
    games = is_unclear & ~tags.has("ResultText")
    tags.put("ResultText", games, unclear[games])
    remark = f"{unclear_result_message(unclear[is_unclear].text(0))}; it is kept in the tag ResultText, and the board decides"
    origins.note_on_games(
        is_unclear & ~origins.per_game([origin.result_style is ResultStyle.FIELD for origin in origins.items], bool),
        "result",
        remark,
    )


def unclear_result_message(text: str) -> str:
    is_date = re.search(r"(?i)jan|[/.-]0?1[/.-]", text)
    cause = " (a spreadsheet may have turned it into a date)" if is_date else ""
    if is_code(text):
        return f"the file's finished games do not show what the result {text!r} means; write 1-0, 0-1 or draw"
    return f"the result {text[:40]!r} is not 1-0, 0-1, X, O, draw or the name of one player{cause}"
