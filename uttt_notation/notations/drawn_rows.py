"""One row of a grid as people and programs draw it."""

import re

EMPTY = "."
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_BAR = "[|¦‖│┃║]"
_SIGNS = str.maketrans(dict.fromkeys("_·•*□–—-", EMPTY) | dict.fromkeys("×✕✗✖Хх", "X") | dict.fromkeys("○◯⭕Оо", "O"))
# A mark, a number, both ("X12"), or an empty square.
_CELL = re.compile(r"[XOxo]?[0-9]{1,2}[XOxo]?|[XOxo.]")
_LONGEST = 200


def parse_drawn_cell(text: str) -> str | None:
    """A square's content in its plain form, or None if no square holds such a thing."""
    if text in ("-1", "-1."):
        return "-1"
    cell = text.translate(_SIGNS).replace(" ", "") or EMPTY
    return cell if _CELL.fullmatch(cell) else None


def parse_drawn_row(line: str) -> list[str] | None:
    """The nine squares of a line, without its rules and labels. None if it is no such row."""
    line = _COLOUR_CODE.sub("", line[: 10 * _LONGEST]).strip("\n")
    if len(line) > _LONGEST or (re.search("[-=_─━═]{4}|-\\+-", line) and not re.search("[XOxo]", line)):
        return None
    for parts in _ways_to_split(line):
        cells = [parse_drawn_cell(part.strip()) for part in _unlabelled(parts)]
        if len(cells) == 9 and None not in cells:
            return _as_marks([cell or EMPTY for cell in cells], line)
    return None


def _ways_to_split(line: str) -> list[list[str]]:
    inner = re.sub("(?<=[|‖│┃║])[^|‖│┃║]*boards$|(?<=\\|)  ( [-.XO]){3}$", "", line)  # beside our own drawing
    boxes = re.split(f"{_BAR}+|\t|[,;]", inner)
    words = re.sub(rf"{_BAR}|[\[\](),;']", " ", inner).split()
    # An empty box at either end may be a square, or lie outside the frame.
    framed = boxes[1:-1] if len(boxes) == 11 and not boxes[-1].strip() else boxes
    return [words, framed, [sign for word in words for sign in word]]


def _unlabelled(parts: list[str]) -> list[str]:
    is_label = [re.fullmatch("[0-9a-iA-I]:?", part.strip()) is not None for part in parts]
    if len(parts) == 11 and is_label[0] and parts[0] == parts[-1]:
        return parts[1:-1]
    if len(parts) == 10 and (is_label[0] or is_label[-1]):
        return parts[1:] if is_label[0] else parts[:-1]
    return parts


def _as_marks(cells: list[str], line: str) -> list[str]:
    """Our own drawings fill the empty squares of a won board with its winner in lower case."""
    is_ours = re.match(r"[ 0-9]{3}\|.{9}\|.{9}\|.{9}\|", line) is not None
    return [EMPTY if is_ours and cell in "xo" else cell.upper() for cell in cells]
