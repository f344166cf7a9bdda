"""From the words of a tree to its squares, under one notation."""

import re
from dataclasses import replace
from itertools import pairwise

from ..notations.moves import DASHES, NOTATIONS, Notation, normalise_move_text
from .game_tree import UNRESOLVED, MoveNode, Variation
from .raw_games import GameError

DATE = re.compile(
    r"(?i)(\d{1,2}[-/. ]+)?(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep)[a-z]*\.?([-/. ]+\d{1,4}){0,2}"
    r"|\d{4}[-/.]\d\d?[-/.]\d\d?( 00:00:00)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|4\d{4}"
)
# Moves with nothing between them. A shorter run of digits is more likely a slip or a date.
RUN_TOGETHER = re.compile("(?:[A-Ia-i][1-9]){2,}|(?:[0-9]{2}){10,}")
# A whole recursive game with only commas in it.
_LONGEST_RUN = 729 * 6


def resolve_moves(moves: list[MoveNode], notation: Notation, any_number: bool = False) -> list[MoveNode]:
    """Copies of `moves` with their squares, UNREAD where there is none.

    The grammar cannot know where one move ends: "3 5" is one move in row-col and two in index, "e5-d6" is two, and
    a bare "12" is a move number in grid. A move number must be near its place in the line, unless `any_number`.
    """
    result: list[MoveNode] = []
    place = 0
    while place < len(moves):
        move = moves[place]
        place += 1
        square = move.square if move.square != UNRESOLVED else notation.parse(move.text)
        if square is not None:
            result.append(MoveNode(square, move.comments, move.glyphs, move.variations, move.text, move.offset))
        elif joined := _joined(moves[place - 1 : place - 1 + notation.levels], notation):
            result.append(joined)
            place += notation.levels - 1
        elif pieces := _split(move, notation):
            result += pieces
        elif not (_is_number(move, notation) and (any_number or int(move.text) <= len(result) + 2)):
            result.append(replace(move))
    return result


def _is_number(move: MoveNode, notation: Notation) -> bool:
    return not notation.numeric and not move.annotated and re.fullmatch("[0-9]{1,3}", move.text) is not None


def _joined(moves: list[MoveNode], notation: Notation) -> MoveNode | None:
    first, last = moves[0], moves[-1]
    if not notation.joiner or len(moves) < notation.levels or first.line != last.line:
        return None
    if any(move.annotated for move in moves[:-1]):
        return None
    square = notation.parse(notation.joiner.join(move.text for move in moves))
    if square is None:
        return None
    text = "".join(f"{move.text} ".ljust(after.offset - move.offset) for move, after in pairwise(moves)) + last.text
    return replace(last, square=square, text=text, offset=first.offset)


def _split(move: MoveNode, notation: Notation) -> list[MoveNode] | None:
    """The moves in a word such as "54,8,75", "6,0,2,2", "e5-d6" or "e5d6". Annotations stay with the last."""
    if move.text[:1] in ("(", "[") or len(move.text) > _LONGEST_RUN:
        return None
    if RUN_TOGETHER.fullmatch(move.text):
        patterns = [".."]
    elif notation.numeric:
        patterns = ["[^,]+", "(?<![^,])" + ",".join(["[^,]++"] * notation.levels)]
    else:
        patterns = [f"[^-/{DASHES}]+"]
    for pattern in patterns:
        found = list(re.finditer(pattern, move.text))
        squares = [notation.parse(match[0]) for match in found]
        if len(found) > 1 and None not in squares and found[-1].end() == len(move.text):
            pieces = [
                MoveNode(square or 0, text=match[0], offset=move.offset + match.start())
                for square, match in zip(squares, found, strict=True)
            ]
            pieces[-1] = replace(pieces[-1], comments=move.comments, glyphs=move.glyphs, variations=move.variations)
            return pieces
    return None


def resolve_tree(
    words: Variation, notation: Notation, has_position: bool = False
) -> tuple[Variation, GameError | None]:
    """A copy of a tree as read in `notation`, and the first word that is not a move, if any."""
    unread: list[MoveNode] = []

    def read(line: Variation, any_number: bool) -> Variation:
        moves = resolve_moves(line.moves, notation, any_number)
        for move in moves:
            if move.square == UNRESOLVED and not unread:
                unread.append(move)
            if move.variations:
                move.variations = [read(variation, True) for variation in move.variations]
        return Variation(moves, line.comments)

    main = read(words, has_position)
    return main, unreadable_move_error(unread[0], notation) if unread else None


def unreadable_move_error(move: MoveNode, notation: Notation) -> GameError:
    shown = repr(move.text[:40])
    if DATE.fullmatch(move.text):
        message = (
            f"{shown} is a date, not a move: a spreadsheet turns entries such as 5-3 into dates. "
            "Format the cells as text and type them again"
        )
    else:
        example = notation.square_names[38 if notation.levels == 2 else 348]
        message = f"{shown} is not a move in {notation.name} notation, where a move looks like {example}"
        others = [other.name for other in NOTATIONS.values() if normalise_move_text(move.text) in other.squares_by_text]
        if others and len(others) <= 2 and not move.text.isdigit():
            message += f" (it would be one in {others[0]})"
        elif notation.numeric and move.text.isdigit():
            message += "; if it is a move number, it needs its . or )"
    return GameError("syntax", message, offset=move.offset, width=len(move.text) or 1)
