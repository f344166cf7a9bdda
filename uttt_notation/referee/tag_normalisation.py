"""Normalises tags as they were written: each gets its usual name and occurs once in a game, and dates get one form."""

from typing import NamedTuple

import numpy as np

from ..basics.text import folded_name
from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..records.raw_games import RawBatch
from ..records.tags import STRUCTURAL_TAGS, TagTable
from .dates import AmbiguousDate, parse_date, split_time
from .origins import Origins
from .tag_names import CONTINUATION, aliased_tag_name, canonical_tag_name, likely_tag_for_field

# Separates the values of a structural tag that a game has more than once. No input can contain this character.
VALUE_SEPARATOR = "\0"
_AMBIGUOUS_DATE = (
    "the date {!r} could be day first or month first, so it is kept as written; "
    "say which with --dates dmy or --dates mdy"
)
_IMPOSSIBLE_DATE = "the date {!r} is not a day of the calendar, so it is kept as written"


class _ParsedDate(NamedTuple):
    date: str
    time: str = ""
    note_template: str | None = None


def normalise_tags(raw_batch: RawBatch, origins: Origins, date_order: str | None) -> TagTable:
    """Return the tags of a raw batch, with those that the user or a file's path gives added where a game has none."""
    tags = TagTable.from_columns(raw_batch.tag_counts, raw_batch.tag_names, raw_batch.tag_values)
    tags.rename_all([canonical_tag_name(name) for name in tags.names])
    _join_repeated_tags(tags, origins)
    _apply_tag_aliases(tags)
    _note_unused_tags(tags, origins)
    _add_default_tags(tags, origins)
    _normalise_dates(tags, origins, date_order)
    return tags


def is_unspecified(values: StringColumn) -> Array:
    """Return a mask of the values that are empty or "?"."""
    mask = values.sizes == 0
    is_one_character = values.sizes == 1
    if is_one_character.any():
        mask[is_one_character] = values[is_one_character].contains_any("?")
    return np.asarray(mask)


def default_tag_values(origins: Origins, name: str) -> StringColumn:
    """Return, for each game, the value that the user or its file's path gives to a tag, or "" if they give none."""
    return StringColumn.from_strings([origin.tags.get(name, "") for origin in origins.items])[origins.of_game]


def _join_repeated_tags(tags: TagTable, origins: Origins) -> None:
    """Turn each tag that a game has more than once into a single tag, with all its different values."""
    # Names get their codes in order of appearance, so in most files the codes rise within each game. That rules out
    # repeats, and is much quicker to check than sorting.
    if ((tags.codes[1:] > tags.codes[:-1]) | (tags.game_of_row[1:] > tags.game_of_row[:-1])).all():
        return
    keys = tags.game_of_row.astype(np.int64) * len(tags.names) + tags.codes
    if np.diff(np.sort(keys)).all():
        return

    _, first_row_of_key, key_indexes = np.unique(keys, return_index=True, return_inverse=True)
    first_rows = first_row_of_key[key_indexes]  # for each row, the first one with the same game and name
    is_repeat = first_rows != np.arange(len(keys))
    repeats = np.flatnonzero(is_repeat)
    value_codes, _ = tags.values[np.concatenate([first_rows[repeats], repeats])].factorize_rows()
    first_values, repeated_values = value_codes.reshape(2, -1)
    values_by_row: dict[int, list[str]] = {}
    for row in repeats[first_values != repeated_values].tolist():
        first_row = int(first_rows[row])
        values_by_row.setdefault(first_row, [tags.values.text(first_row)]).append(tags.values.text(row))

    joined = [_join_values(tags, row, list(dict.fromkeys(values)), origins) for row, values in values_by_row.items()]
    tags.values = tags.values.replace_rows(np.array(list(values_by_row), np.intp), StringColumn.from_strings(joined))
    tags.keep_rows(~is_repeat)


def _join_values(tags: TagTable, row: int, values: list[str], origins: Origins) -> str:
    name = tags.names[tags.codes[row]]
    if name in STRUCTURAL_TAGS:
        # game_settings.py splits these again, and checks that they mean the same.
        return VALUE_SEPARATOR.join(value for value in values if value not in ("", "?"))
    if not any(note.key == "repeated tag" for note in origins.notes):
        message = f"a game has more than one {name[:40]} tag; their values are joined with '; '"
        origins.note_on_games(tags.game_of_row[row : row + 1], "repeated tag", message)
    return "; ".join(filter(None, values))


def _apply_tag_aliases(tags: TagTable) -> None:
    """Rename tags such as White to X, in the games that have no X."""
    for name in list(tags.names):
        standard_name = aliased_tag_name(name)
        if not standard_name:
            continue
        games = ~tags.has(standard_name)
        if standard_name == "FEN":
            # A tag called Position is a start position only if it has the nine parts of one.
            value_indexes, values = tags.column(name).factorize()
            games &= np.array([value.count("/") >= 8 for value in values])[value_indexes]
        tags.rename(name, standard_name, games)


def _note_unused_tags(tags: TagTable, origins: Origins) -> None:
    """Tell the user about tags that look as if they should affect the game, but do not."""
    for name in tags.names:
        if likely_tag_for_field(name) == "First":
            message = f"the tag {name[:40]} is kept but not used; if it says who started, rename it First"
            origins.note_on_games(tags.has(name), "likely starter", message)
        elif CONTINUATION.search(folded_name(name)):
            message = f"the tag {name[:40]} is kept but not used, so any moves in it are not played"
            origins.note_on_games(tags.has(name), "likely moves", message)


def _add_default_tags(tags: TagTable, origins: Origins) -> None:
    # A default Result is left to the kernel, because the move text may state a result too.
    names = dict.fromkeys(name for origin in origins.items for name in origin.tags if name != "Result")
    for name in names:
        has_default = origins.per_game([name in origin.tags for origin in origins.items], bool)
        games = has_default & is_unspecified(tags.column(name))
        tags.put(name, games, default_tag_values(origins, name)[games])


def _normalise_dates(tags: TagTable, origins: Origins, order: str | None) -> None:
    """Write each Date as YYYY.MM.DD, and move any time of day in it to the tag Time.

    If a game already has a Time, a Date with a time of day is left as it is, so that nothing is lost.
    """
    rows = tags.rows("Date")
    if not len(rows):
        return
    text_indexes, texts = tags.values[rows].factorize()
    games = tags.game_of_row[rows]
    dates, times, templates = zip(*(_parse_date_tag(text, order) for text in texts), strict=True)
    for template in set(filter(None, templates)):
        example = texts[templates.index(template)][:40]
        has_this_note = np.array([other == template for other in templates])[text_indexes]
        origins.note_on_games(games[has_this_note], f"date {template}", template.format(example))
    if list(dates) == texts:
        return

    row_times = StringColumn.from_strings(times)[text_indexes]
    has_time = row_times.sizes > 0
    is_changed = ~(has_time & tags.has("Time")[games])
    tags.values = tags.values.replace_rows(rows[is_changed], StringColumn.from_strings(dates)[text_indexes[is_changed]])
    gets_time_tag = np.zeros(tags.game_count, bool)
    gets_time_tag[games[has_time & is_changed]] = True
    tags.put("Time", gets_time_tag, row_times[has_time & is_changed])


def _parse_date_tag(text: str, order: str | None) -> _ParsedDate:
    date_text, time = split_time(text)
    try:
        date = parse_date(date_text, order)
    except AmbiguousDate:
        return _ParsedDate(text, note_template=_AMBIGUOUS_DATE)
    if date is None:
        return _ParsedDate(text, note_template=_IMPOSSIBLE_DATE if text.strip("?") else None)
    return _ParsedDate(date, time)
