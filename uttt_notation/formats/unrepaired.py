"""An invalid game as UPGN that is just as invalid, so that `repair -o` loses nothing."""

import re
from dataclasses import replace

from ..game.rules import STANDARD
from ..game.state import RESULTS
from ..notations.moves import NOTATIONS, reading
from ..record import UNREAD, Record, clean_comment, clean_text
from ..replay.spelling import spelled
from .export import movetext, tag_lines

_TAG_PAIRS = ("upgn", "utn", "ugn")


def unrepaired_text(record: Record, remark: str) -> str:
    """The game under a comment line. Its tags are as written, with any that came from elsewhere added."""
    mark = f"; not repaired: {clean_comment(remark)}\n"
    name = record.notation if record.notation in NOTATIONS else "grid"
    written = {tag.name.lower() for tag in record.written_tags}
    implied = {
        "Variant": str(record.rules) if record.rules != STANDARD else "",
        "First": "O" if record.start.turn and not record.has_position else "",
        "Notation": name if name != "grid" and name else "",
    }
    added = {tag: value for tag, value in implied.items() if value and tag.lower() not in written}
    if not record.parsed and record.format in _TAG_PAIRS and record.text:
        return mark + tag_lines(added or ({} if written else {"Event": "?"})) + record.text.rstrip() + "\n\n"

    lines = [
        tag_lines({tag.name: clean_text(tag.value)}) for tag in record.written_tags if tag.name.lower() != "notation"
    ]
    added |= {tag: value for tag, value in record.tags.items() if tag.lower() not in written}
    added |= {"Notation": implied["Notation"]} if implied["Notation"] else {}
    head = "".join(lines) + tag_lines(added) or tag_lines({"Event": "?"})
    result = RESULTS[record.claims[-1].result if record.claims else 0]
    if not record.parsed:
        source = "".join(f"; {line}\n" for line in clean_text(record.text).split("\n"))
        return f"{mark}{head}\n{source}unreadable {result}\n\n"
    main = spelled(record, reading(record.notation or "grid", record.rules.levels))[0]
    for line in main.walk():
        line.moves = [replace(move, text=_as_word(move.text)) if move.square == UNREAD else move for move in line.moves]
    return f"{mark}{head}\n{movetext(main, reading(name or 'grid', record.rules.levels), result)}\n\n"


def _as_word(text: str) -> str:
    """A word that is no move, in a form that cannot be read as anything else."""
    word = re.sub(r"\W+", "_", text)
    return word if re.match(r"[^\W\d]", word) and word == text else f"_{word}"
