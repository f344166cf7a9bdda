"""Interprets the tags that say how each game must be refereed: its rules, starter, notation, start position and result.

For speed, the meaning of each distinct value is worked out once, and then copied to all the games that have it.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..basics.errors import UtttError
from ..game.rules import parse_rules
from ..game.state import NO_RESULT, O_WINS, SIDES, X_WINS
from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..kernel.tag_values import is_unplayed_text, parse_starter
from ..notations.moves import get_notation
from ..notations.numbering import NOTATION_NUMBERS
from ..notations.results import could_be_a_name, parse_result
from ..records.raw_games import GameError, RawBatch
from ..records.tags import STRUCTURAL_TAGS, UNKNOWN_SIDES, TagTable
from .origins import Origins, ResultCodes
from .read_settings import ReadSettings
from .result_codes import is_code
from .tag_normalisation import VALUE_SEPARATOR, default_tag_values, is_unspecified, normalise_tags

UNSPECIFIED = -1
# The name and value of the tag that `repair` gives to a game whose moves it could only copy into a comment. The tag
# keeps that game invalid until somebody has dealt with it.
NOT_REPAIRED = ("Unreadable", "type the moves below, and delete this tag")

# The names of X and O, or nothing if they do not matter.
_PlayerNames = tuple[str, ...]


@dataclass
class GameSettings:
    """What the tags of a raw batch say. Each array and column has one item per game."""

    tags: TagTable  # all the tags, normalised
    rules: Array  # as `Rules.bits`
    first: Array  # the side that starts, or UNSPECIFIED
    notation: Array  # a notation's number, or UNSPECIFIED
    starts: StringColumn  # the start position as it was written, or ""
    stated_result_bits: Array  # one bit for each result that a Result tag states, since there may be several
    first_stated_result: Array
    default_result: Array  # the result that the user or the file's path gives, for a game that states none
    unclear_results: StringColumn  # the text of a Result tag that is not understood, or ""
    has_codes: bool  # whether some results or starters may be codes, whose meanings have yet to be inferred
    errors: dict[int, GameError] = field(default_factory=dict)  # by the index of the game

    @cached_property
    def free_tags(self) -> TagTable:
        """All the tags but Result, Variant, First, FEN and Notation, which the other fields interpret."""
        tags = replace(self.tags)
        is_free_name = np.array([name not in STRUCTURAL_TAGS for name in tags.names], bool)
        tags.keep_rows(is_free_name.take(tags.codes))
        return tags


class _ParsedResults(NamedTuple):
    """A column of Result tags, interpreted. Each field has one item per game."""

    stated_bits: Array  # one bit for each result that the tag states
    first_stated: Array  # the first of those results
    unclear: StringColumn  # the tag's text if it is not understood, or ""


def read_game_settings(
    raw_batch: RawBatch, origins: Origins, settings: ReadSettings, codes: Sequence[ResultCodes] | None = None
) -> GameSettings:
    """Interpret the tags of a raw batch. A game with a tag that makes no sense gets an error.

    `origins` says which file each game came from. If the returned GameSettings `has_codes`, such as 1 and 2 for the
    winners, infer their meanings for each file, and call this again with them as `codes`.
    """
    tags = normalise_tags(raw_batch, origins, settings.dates)
    if codes:
        _replace_codes(tags, origins, "Result", [each.results for each in codes])
        _replace_codes(tags, origins, "First", [each.starters for each in codes])
    has_codes = codes is None and _has_codes(tags, origins)

    errors = {game: replace(error) for game, error in raw_batch.errors.items()}
    _reject_unrepaired_games(tags, errors)
    rules = _interpret_tag(tags, "Variant", lambda text, _: parse_rules(text).bits, errors)
    first = _interpret_tag(tags, "First", _parse_starter, errors)
    notation = _interpret_tag(tags, "Notation", lambda text, _: NOTATION_NUMBERS[get_notation(text).name], errors)
    starts = _read_start_positions(tags, errors)

    result_texts = tags.column("Result")
    results = _parse_results(tags, result_texts, settings.aliases)
    _keep_unplayed_results(tags, result_texts)
    if not has_codes:
        _keep_unclear_results(tags, results.unclear, origins)
    default_result = np.zeros(len(raw_batch), np.uint8)
    if any("Result" in origin.tags for origin in origins.items):
        defaults = _parse_results(tags, default_tag_values(origins, "Result"), settings.aliases)
        default_result = defaults.first_stated
        _keep_unclear_results(tags, defaults.unclear, origins)

    default_rules = origins.per_game([origin.rules for origin in origins.items], np.int32)
    if settings.first is not None:
        first = np.where(first == UNSPECIFIED, settings.first, first)
    return GameSettings(
        tags=tags,
        rules=np.where(rules == UNSPECIFIED, default_rules, rules),
        first=first,
        notation=notation,
        starts=starts,
        stated_result_bits=results.stated_bits,
        first_stated_result=results.first_stated,
        default_result=default_result,
        unclear_results=results.unclear,
        has_codes=has_codes,
        errors=errors,
    )


def coded_columns(settings: GameSettings) -> tuple[StringColumn, StringColumn]:
    """Return each game's code for its result, and its starter as "X", "O" or a code. Either may be empty."""

    def keep_if_code(text: str) -> str:
        return text if is_code(text) else ""

    results = settings.unclear_results.map_where(keep_if_code, settings.unclear_results.sizes > 0)
    is_starter_known = settings.first != UNSPECIFIED
    starters = settings.tags.column("First").map_where(keep_if_code, ~is_starter_known)
    known_starters = StringColumn.from_strings(SIDES)[settings.first[is_starter_known]]
    return results, starters.replace_rows(is_starter_known, known_starters)


def unclear_result_message(text: str) -> str:
    if is_code(text):
        return f"the file's finished games do not show what the result {text!r} means; write 1-0, 0-1 or draw"
    message = f"the result {text[:40]!r} is not 1-0, 0-1, X, O, draw or the name of one player"
    if re.search(r"(?i)jan|[/.-]0?1[/.-]", text):
        message += " (a spreadsheet may have turned it into a date)"
    return message


def _reject_unrepaired_games(tags: TagTable, errors: dict[int, GameError]) -> None:
    name, value = NOT_REPAIRED
    for row in tags.rows(name).tolist():
        if tags.values.text(row) == value:
            errors[int(tags.game_of_row[row])] = GameError("syntax", f"this game could not be read: {value}", tag=name)


def _factorize_cases(
    tags: TagTable, values: StringColumn, may_name_players: bool
) -> tuple[Array, list[tuple[str, _PlayerNames]]]:
    """Return (the index of each game's case, the distinct cases) for a column of values.

    A case is a value and, if values may be players' names, the two players of the game.
    """
    case_indexes, texts = values.factorize()
    if not (may_name_players and any(map(could_be_a_name, texts))):
        return case_indexes, [(text, ()) for text in texts]
    players = [tags.column(side) for side in SIDES]
    x_codes, o_codes = (column.factorize_rows()[0].astype(np.int64) for column in players)
    keys = (x_codes * tags.game_count + o_codes) * tags.game_count + case_indexes
    _, example_games, case_indexes = np.unique(keys, return_index=True, return_inverse=True)
    player_pairs = zip(*(column[example_games].tolist() for column in players), strict=True)
    return case_indexes, list(zip(values[example_games].tolist(), player_pairs, strict=True))


def _interpret_tag(
    tags: TagTable, name: str, parse: Callable[[str, _PlayerNames], int], errors: dict[int, GameError]
) -> Array:
    """Return the number that `parse` gives for each game's value of one tag, or UNSPECIFIED if it has none.

    A game gets an error if `parse` raises UtttError, or if it has the tag twice with different meanings.
    """
    if name not in tags.names:
        return np.full(tags.game_count, UNSPECIFIED, np.int32)
    case_indexes, cases = _factorize_cases(tags, tags.column(name), may_name_players=name == "First")
    meanings = np.full(len(cases), UNSPECIFIED, np.int32)
    messages = {}
    for index, (text, players) in enumerate(cases):
        try:
            distinct_meanings = {parse(value, players) for value in _split_values(text)}
        except UtttError as error:
            messages[index] = str(error)
            continue
        if len(distinct_meanings) > 1:
            messages[index] = f"{name} is given twice, with different values"
        elif distinct_meanings:
            meanings[index] = distinct_meanings.pop()
    if messages:
        for game in np.flatnonzero(np.isin(case_indexes, list(messages))).tolist():
            errors.setdefault(game, GameError("bad-tag", messages[case_indexes[game]], tag=name))
    return np.asarray(meanings[case_indexes])


def _split_values(text: str) -> list[str]:
    """Return the values of a structural tag. There are several if a game has the tag more than once."""
    return [] if text in ("", "?") else text.split(VALUE_SEPARATOR)


def _parse_starter(text: str, players: _PlayerNames) -> int:
    try:
        return parse_starter(text, players)
    except ValueError as error:
        raise UtttError(str(error)) from None


def _read_start_positions(tags: TagTable, errors: dict[int, GameError]) -> StringColumn:
    if "FEN" not in tags.names:
        return StringColumn.empty(tags.game_count)
    starts = tags.column("FEN")
    for game in np.flatnonzero(starts.contains_any(VALUE_SEPARATOR)).tolist():
        errors.setdefault(game, GameError("bad-tag", "FEN is given twice, with different values", tag="FEN"))
    # Chess programs write "startpos" for the empty board.
    starts = starts.map_where(lambda text: "" if text.lower() == "startpos" else text, starts.sizes == len("startpos"))
    return starts.where(~is_unspecified(starts))


def _has_codes(tags: TagTable, origins: Origins) -> bool:
    if not any(origin.result_style.may_be_a_code for origin in origins.items):
        return False
    for name in ("Result", "First"):
        _, texts = tags.column(name).factorize()
        if any(is_code(text) and could_be_a_name(text) for text in texts):
            return True
    return False


def _replace_codes(tags: TagTable, origins: Origins, name: str, meanings_by_origin: list[dict[str, str]]) -> None:
    """Replace each value of one tag that is a code by what that code means in the game's file."""
    rows = tags.rows(name)
    text_indexes, texts = tags.values[rows].factorize()
    origin_indexes = origins.of_game[tags.game_of_row[rows]].astype(np.int64)
    keys, key_indexes = np.unique(origin_indexes * len(texts) + text_indexes, return_inverse=True)
    new_texts = []
    for key in keys.tolist():
        origin_index, text_index = divmod(key, len(texts))
        text = texts[text_index]
        new_texts.append(meanings_by_origin[origin_index].get(text, text))
    tags.values = tags.values.replace_rows(rows, StringColumn.from_strings(new_texts)[key_indexes])


def _parse_result_with_aliases(text: str, players: _PlayerNames, aliases: Mapping[str, str]) -> int | None:
    """The winner may be written under one name, and the same player under another."""
    result = parse_result(text, players)
    if result is not None or not aliases:
        return result
    by_folded_name = {old.casefold(): new for old, new in aliases.items()}

    def final_name(name: str) -> str:
        for _ in aliases:  # One alias may lead to another.
            name = by_folded_name.get(name.casefold(), name)
        return name

    name, verb = re.split(r"(?i)(?= (?:wins?|won|lost|resigns|resigned)\W*$)|$", text, maxsplit=1)
    return parse_result(final_name(name) + verb, tuple(map(final_name, players)))


def _parse_results(tags: TagTable, texts: StringColumn, aliases: Mapping[str, str]) -> _ParsedResults:
    case_indexes, cases = _factorize_cases(tags, texts, may_name_players=True)
    bits = []
    first_results = []
    unclear_texts = []
    for text, players in cases:
        results = {value: _parse_result_with_aliases(value, players, aliases) for value in _split_values(text)}
        stated = [result for result in results.values() if result]
        bits.append(sum({1 << result for result in stated}))
        first_results.append(stated[0] if stated else NO_RESULT)
        unclear_texts.append(next((value for value, result in results.items() if result is None), ""))
    return _ParsedResults(
        np.array(bits, np.uint8)[case_indexes],
        np.array(first_results, np.uint8)[case_indexes],
        StringColumn.from_strings(unclear_texts)[case_indexes],
    )


def _keep_unplayed_results(tags: TagTable, result_texts: StringColumn) -> None:
    """Copy each result such as "0-0", "+/-" or "bye" into the tag ResultText, which shows that no game was played."""
    codes, texts = result_texts.factorize()
    is_unplayed = list(map(is_unplayed_text, texts))
    if any(is_unplayed):
        games = np.array(is_unplayed)[codes] & ~tags.has("ResultText")
        tags.put("ResultText", games, result_texts[games])


def _keep_unclear_results(tags: TagTable, unclear: StringColumn, origins: Origins) -> None:
    """Copy each result that is not understood into the tag ResultText, and tell the user.

    No note is given here if the result comes from another program's table column or JSON key, because the validator
    may yet reject that game.
    """
    is_unclear = unclear.sizes > 0
    if not is_unclear.any():
        return
    games = is_unclear & ~tags.has("ResultText")
    tags.put("ResultText", games, unclear[games])
    cause = unclear_result_message(unclear[is_unclear].text(0))
    message = f"{cause}; it is kept in the tag ResultText, and the board decides the result"
    origins.note_on_games(is_unclear & ~origins.has_result_in_a_field(), "result", message)


def find_sides_on_board(settings: GameSettings, board_results: Array) -> None:
    """Use the board to tell who played X in games such as "Ada beat Ben", which name only the winner and the loser.

    `board_results` has the result of each finished game if X started it, and NO_RESULT for the others.
    """
    tags = settings.tags
    name, value = UNKNOWN_SIDES
    stated = settings.first_stated_result
    is_unknown = np.array([text == value for text in tags.column(name).tolist()], bool)
    is_known = is_unknown & np.isin(board_results, (X_WINS, O_WINS)) & np.isin(stated, (X_WINS, O_WINS))
    is_reversed = is_known & (stated != board_results)
    x_names, o_names = tags.column("X")[is_reversed], tags.column("O")[is_reversed]
    tags.put("X", is_reversed, o_names)
    tags.put("O", is_reversed, x_names)
    tags.keep_rows(~((tags.codes == tags.name_code(name)) & is_known[tags.game_of_row]))
    stated[is_reversed] = board_results[is_reversed]
    settings.stated_result_bits[is_reversed] = 1 << board_results[is_reversed]
