"""From a record's tags as written to its rule set, start position and claimed result."""

import re

from ..errors import UtttError
from ..game.rules import STANDARD, Rules, parse_rules
from ..game.state import RESULTS, SIDES, O, State, X
from ..notations.moves import notation_named
from ..notations.positions import read_layout, ufen
from ..options import Notes, Options
from ..record import Claim, Fault, Record, Tag, clean_text
from ..tags import (
    BLANKS,
    ROSTER,
    STAND_INS,
    STRUCTURAL,
    AmbiguousDate,
    known_name,
    read_date,
    read_result,
    side_named,
)

_UNSAID = ("", "?")


def prepare(record: Record, options: Options, notes: Notes, own_rules: Rules = STANDARD) -> None:
    """Fill in `tags`, `claims`, `start` and any stated notation, or the fault that prevents it."""
    stated = _gather(record, options, notes)
    _read_results(record, stated["Result"], notes)
    if "Date" in record.tags:
        _read_date(record.tags, options, notes)

    rules = options.rules or own_rules
    first = options.first
    at: Tag | None = None
    try:
        for name in STRUCTURAL[1:]:
            for at in stated[name][1:]:
                if _meaning(at, record) != _meaning(stated[name][0], record):
                    raise UtttError(f"{name} is given twice, with different values")
        for at in stated["Variant"]:
            rules = parse_rules(at.value)
        for at in stated["First"]:
            first = _read_side(at.value, record)
        for at in stated["Notation"]:
            record.notation = notation_named(at.value).name
    except UtttError as error:
        _blame(record, "bad-tag", str(error), at)
    record.start = State(rules, first or X)
    record.names_first = first is not None
    for at in stated["FEN"][:1]:
        record.has_position = record.names_first = True
        try:
            layout = read_layout(at.value)
            record.start = layout.under(rules)
        except UtttError as error:
            _blame(record, "bad-position", f"the start position cannot be used: {error}", at)


def _gather(record: Record, options: Options, notes: Notes) -> dict[str, list[Tag]]:
    """Put ordinary tags into `record.tags`, and return the structural ones by name."""
    named = [
        Tag(known_name(name), clean_text(value).strip(BLANKS), line, column)
        for name, value, line, column in record.written_tags
    ]
    present = {tag.name for tag in named}
    stated: dict[str, list[Tag]] = {name: [] for name in STRUCTURAL}
    values: dict[str, dict[str, None]] = {}
    for tag in named:
        meant = STAND_INS.get(tag.name.lower().replace("_", ""))
        if meant and meant not in present and (meant != "FEN" or tag.value.count("/") >= 8):
            present.add(meant)
            tag = tag._replace(name=meant)
        if tag.name not in stated:
            values.setdefault(tag.name, {})[tag.value] = None
        elif tag.value not in _UNSAID:
            stated[tag.name].append(tag)
    for name, different in values.items():
        record.tags[name] = "; ".join(filter(None, different))
        if len(different) > 1:
            notes.add("repeated tag", f"a game has more than one {name[:40]} tag; their values are joined with '; '")
    for name, value in options.tags.items():
        if name in stated:
            stated[name] = stated[name] or ([] if name == "Result" and record.claims else [Tag(name, value)])
        elif record.tags.get(name, "") in _UNSAID:
            record.tags[name] = value
    return stated


def _meaning(tag: Tag, record: Record) -> object:
    if tag.name == "Variant":
        return parse_rules(tag.value)
    return _read_side(tag.value, record) if tag.name == "First" else tag.value


def _read_side(text: str, record: Record) -> int:
    side = SIDES.index(text.upper()) if text.upper() in SIDES else side_named(text, record.tags)
    if side is None:
        raise UtttError(f"First must be X or O, not {text[:40]!r}")
    return side


def _read_results(record: Record, written: list[Tag], notes: Notes) -> None:
    claims = []
    for tag in written:
        result = read_result(tag.value, record.tags)
        if result is None:
            record.tags.setdefault("ResultText", tag.value)
            cause = (
                " (a spreadsheet may have turned it into a date)"
                if re.search(r"(?i)jan|[/.-]0?1[/.-]", tag.value)
                else ""
            )
            notes.add(
                "result",
                f"the result {tag.value[:40]!r} is not 1-0, 0-1, X, O, draw or a player's name{cause}; "
                "it is kept in the tag ResultText, and the board decides",
            )
        elif result:
            claims.append(Claim(result, tag.line, tag.column))
    record.claims[:0] = claims


def _read_date(tags: dict[str, str], options: Options, notes: Notes) -> None:
    text = tags["Date"]
    timed = re.fullmatch(r"(.{6,30}?)[ T]([0-9]{1,2}:[0-9]{2}[0-9:.+ZAPMapm -]{0,20})", text)
    try:
        day = read_date(text, options.dates)
        if day is None and timed and "Time" not in tags and (day := read_date(timed[1], options.dates)):
            tags["Time"] = timed[2].strip()
        tags["Date"] = day or text
    except AmbiguousDate:
        notes.add("date", f"the date {text!r} could be day first or month first, so it is kept as written; "
                          "say which with --dates dmy or --dates mdy")  # fmt: skip


def _blame(record: Record, code: str, message: str, tag: Tag | None) -> None:
    if record.fault is None:
        line, column = (tag.line, tag.column) if tag else (None, None)
        record.fault = Fault(code, message, line or record.line, column)


def all_tags(record: Record, notation: str | None = None) -> dict[str, str]:
    """Every tag of a record in canonical order, with the structural ones that differ from their defaults."""
    tags = {name: record.tags[name] for name in ROSTER if name in record.tags}
    tags["Result"] = RESULTS[record.result]
    if record.rules != STANDARD:
        tags["Variant"] = str(record.rules)
    if record.has_position:
        tags["FEN"] = ufen(record.start)
    elif record.start.turn == O:
        tags["First"] = "O"
    if notation:
        tags["Notation"] = notation
    return tags | record.tags
