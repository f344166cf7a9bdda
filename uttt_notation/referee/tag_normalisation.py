"""Tags as written to tags with their usual names, each once a game, with dates in one form."""

import numpy as np

from ..basics.text import folded_name
from ..kernel.library import Array
from ..kernel.string_column import StringColumn
from ..records.raw_games import RawBatch
from ..records.tags import STRUCTURAL_TAGS, TagTable
from .dates import AmbiguousDate, parse_date, split_time
from .origins import Origins
from .tag_names import CONTINUATION, aliased_tag_name, canonical_tag_name, likely_tag_for_field

# Between the different values of a repeated structural tag. No text can hold it.
REPEAT = "\0"


def normalise_tags(pile: RawBatch, origins: Origins, date_order: str | None) -> TagTable:
    tags = TagTable.from_columns(pile.tag_counts, pile.tag_names, pile.tag_values)
    tags.rename_all([canonical_tag_name(name) for name in tags.names])
    _join_repeats(tags, origins)
    _use_stand_ins(tags)
    _point_out_likely_meanings(tags, origins)
    _add_defaults(tags, origins)
    _read_dates(tags, origins, date_order)
    return tags


def is_unspecified(values: StringColumn) -> Array:
    """Which values are empty or "?"."""
    unsaid, is_short = values.sizes == 0, values.sizes == 1
    if is_short.any():
        unsaid[is_short] = values[is_short].contains_any("?")
    return np.asarray(unsaid)


def default_column(origins: Origins, name: str) -> StringColumn:
    """For each game, the value that the caller or its file's path gives a tag."""
    return StringColumn.from_strings([origin.tags.get(name, "") for origin in origins.items])[origins.of_game]


def _join_repeats(tags: TagTable, origins: Origins) -> None:
    # Codes are given in order of appearance, so in most files they rise along each game's tags.
    if ((tags.codes[1:] > tags.codes[:-1]) | (tags.game_of_row[1:] > tags.game_of_row[:-1])).all():
        return
    keys = tags.game_of_row.astype(np.int64) * len(tags.names) + tags.codes
    if np.diff(np.sort(keys)).all():
        return
    _, first_rows, groups = np.unique(keys, return_index=True, return_inverse=True)
    firsts = first_rows[groups]
    is_repeat = firsts != np.arange(len(keys))
    repeats = np.flatnonzero(is_repeat)
    earlier, later = tags.values[np.concatenate([firsts[repeats], repeats])].factorize_rows()[0].reshape(2, -1)

    different: dict[int, list[str]] = {}
    for row in repeats[earlier != later].tolist():
        first = int(firsts[row])
        different.setdefault(first, [tags.values.text(first)]).append(tags.values.text(row))
    joined = [_joined(tags, row, list(dict.fromkeys(values)), origins) for row, values in different.items()]
    tags.values = tags.values.replace_rows(np.array(list(different), np.intp), StringColumn.from_strings(joined))
    tags.keep_rows(~is_repeat)


def _joined(tags: TagTable, row: int, values: list[str], origins: Origins) -> str:
    name = tags.names[tags.codes[row]]
    if name in STRUCTURAL_TAGS:
        return REPEAT.join(value for value in values if value not in ("", "?"))
    if not any(note.key == "repeated tag" for note in origins.notes):
        message = f"a game has more than one {name[:40]} tag; their values are joined with '; '"
        origins.note_on_games(tags.game_of_row[row : row + 1], "repeated tag", message)
    return "; ".join(filter(None, values))


def _use_stand_ins(tags: TagTable) -> None:
    for name in list(tags.names):
        if meant := aliased_tag_name(name):
            games = ~tags.has(meant)
            if meant == "FEN":
                codes, texts = tags.column(name).factorize()
                games &= np.array([text.count("/") >= 8 for text in texts])[codes]
            tags.rename(name, meant, games)


def _point_out_likely_meanings(tags: TagTable, origins: Origins) -> None:
    for name in tags.names:
        if likely_tag_for_field(name) == "First":
            remark = f"the tag {name[:40]} is only kept; if it says who started, rename it First"
            origins.note_on_games(tags.has(name), "likely starter", remark)
        elif CONTINUATION.search(folded_name(name)):
            origins.note_on_games(
                tags.has(name), "likely moves", f"the tag {name[:40]} is only kept; moves in it are not played"
            )


def _add_defaults(tags: TagTable, origins: Origins) -> None:
    """A default Result is left to the referee, since the move text may state one too."""
    for name in {name: None for origin in origins.items for name in origin.tags if name != "Result"}:
        is_given = origins.per_game([name in origin.tags for origin in origins.items], bool)
        games = is_given & is_unspecified(tags.column(name))
        tags.put(name, games, default_column(origins, name)[games])


def _read_dates(tags: TagTable, origins: Origins, order: str | None) -> None:
    """A time of day moves to the Time tag, unless the game has one."""
    rows = tags.rows("Date")
    if not len(rows):
        return
    codes, texts = tags.values[rows].factorize()
    owners = tags.game_of_row[rows]
    days, times, remarks = zip(*(_read_date(text, order) for text in texts), strict=True)
    for remark in {remark for remark in remarks if remark}:
        message = remark.format(texts[remarks.index(remark)][:40])
        origins.note_on_games(
            owners[np.array([other == remark for other in remarks])[codes]], f"date {remark}", message
        )
    if list(days) == texts:
        return
    game_times = StringColumn.from_strings(times)[codes]
    is_timed = game_times.sizes > 0
    stays = is_timed & tags.has("Time")[owners]
    tags.values = tags.values.replace_rows(rows[~stays], StringColumn.from_strings(days)[codes[~stays]])
    games = np.zeros(tags.game_count, bool)
    games[owners[is_timed & ~stays]] = True
    tags.put("Time", games, game_times[is_timed & ~stays])


def _read_date(text: str, order: str | None) -> tuple[str, str, str | None]:
    """The Date, the Time, and a remark with a place for the text."""
    written, time = split_time(text)
    try:
        day = parse_date(written, order)
    except AmbiguousDate:
        remark = "the date {!r} could be day first or month first, so it is kept as written"
        return text, "", f"{remark}; say which with --dates dmy or --dates mdy"
    if day is None:
        return (
            text,
            "",
            "the date {!r} is no day of the calendar, so it is kept as written" if text.strip("?") else None,
        )
    return day, time, None
