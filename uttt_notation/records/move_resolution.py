"""Resolves the words of a parsed move text to squares, once the notation is known.

The grammar cannot know where one move ends. "3 5" is one move in row-col but two in index, "e5-d6" is two moves, and a
bare "12" is a move number in grid. So this step also joins and splits words.
"""

import re
from dataclasses import replace
from itertools import pairwise

from ..notations.moves import DASHES, NOTATIONS, Notation, normalise_move_text
from .game_tree import UNRESOLVED, MoveNode, Variation
from .raw_games import GameError

# What a spreadsheet makes of a move such as 5-3: "5-Mar", "2024-05-03", "5/3/24", or a day number such as 45356.
DATE = re.compile(
    r"(?i)(\d{1,2}[-/. ]+)?(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep)[a-z]*\.?([-/. ]+\d{1,4}){0,2}"
    r"|\d{4}[-/.]\d\d?[-/.]\d\d?( 00:00:00)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|4\d{4}"
)
# Moves with nothing between them, such as "e5d6". A run of fewer than 20 digits is more likely a typo or a date.
RUN_TOGETHER = re.compile("(?:[A-Ia-i][1-9]){2,}|(?:[0-9]{2}){10,}")
# The length of a whole recursive game with only commas in it. No longer word is split.
_MAX_WORD_LENGTH = 729 * 6
# The square that messages give as an example, by the number of levels. In the usual game it is f6.
_EXAMPLE_SQUARE = {2: 38, 3: 348}


def resolve_tree(
    words: Variation, notation: Notation, has_position: bool = False
) -> tuple[Variation, GameError | None]:
    """Return a copy of a tree with its moves resolved, and an error for the first word that is not a move, if any.

    `has_position` says that the game has a start position, so that its move numbers need not start at 1.
    """
    unresolved: list[MoveNode] = []

    def resolve_line(line: Variation, allows_any_number: bool) -> Variation:
        moves = resolve_moves(line.moves, notation, allows_any_number)
        for move in moves:
            if move.square == UNRESOLVED and not unresolved:
                unresolved.append(move)
            if move.variations:
                move.variations = [resolve_line(variation, True) for variation in move.variations]
        return Variation(moves, line.comments)

    main = resolve_line(words, has_position)
    return main, unreadable_move_error(unresolved[0], notation) if unresolved else None


def resolve_moves(words: list[MoveNode], notation: Notation, allows_any_number: bool = False) -> list[MoveNode]:
    """Return new nodes for the moves of one line. A word that is not a move stays, with the square UNRESOLVED.

    A bare number is dropped as a move number if it fits its place in the line, or always with `allows_any_number`.
    """
    moves: list[MoveNode] = []
    index = 0
    while index < len(words):
        word = words[index]
        words_used = 1
        square = word.square if word.square != UNRESOLVED else notation.parse(word.text)
        if square is not None:
            moves.append(MoveNode(square, word.comments, word.glyphs, word.variations, word.text, word.offset))
        elif joined := _join_words(words[index : index + notation.levels], notation):
            moves.append(joined)
            words_used = notation.levels
        elif pieces := _split_word(word, notation):
            moves += pieces
        elif not (_may_be_move_number(word, notation) and (allows_any_number or int(word.text) <= len(moves) + 2)):
            moves.append(replace(word))
        index += words_used
    return moves


def _may_be_move_number(word: MoveNode, notation: Notation) -> bool:
    return not notation.numeric and not word.annotated and re.fullmatch("[0-9]{1,3}", word.text) is not None


def _join_words(words: list[MoveNode], notation: Notation) -> MoveNode | None:
    """Return the one move that words such as "3" and "5" on the same line make together, or None if they make none."""
    first, last = words[0], words[-1]
    if not notation.joiner or len(words) < notation.levels or first.line != last.line:
        return None
    if any(word.annotated for word in words[:-1]):
        return None
    square = notation.parse(notation.joiner.join(word.text for word in words))
    if square is None:
        return None
    # Keep the spacing of the words, so that an error can underline them all.
    text = "".join(f"{word.text} ".ljust(following.offset - word.offset) for word, following in pairwise(words))
    return replace(last, square=square, text=text + last.text, offset=first.offset)


def _split_word(word: MoveNode, notation: Notation) -> list[MoveNode] | None:
    """Return the moves in a word such as "54,8,75", "6,0,2,2", "e5-d6" or "e5d6", or None if it is not several moves.

    The word's annotations go to the last of them.
    """
    if word.text[:1] in ("(", "[") or len(word.text) > _MAX_WORD_LENGTH:
        return None
    for pattern in _single_move_patterns(word.text, notation):
        matches = list(re.finditer(pattern, word.text))
        squares = [notation.parse(match[0]) for match in matches]
        if len(matches) > 1 and None not in squares and matches[-1].end() == len(word.text):
            moves = [
                MoveNode(square or 0, text=match[0], offset=word.offset + match.start())
                for square, match in zip(squares, matches, strict=True)
            ]
            moves[-1] = replace(moves[-1], comments=word.comments, glyphs=word.glyphs, variations=word.variations)
            return moves
    return None


def _single_move_patterns(word: str, notation: Notation) -> list[str]:
    """Return regular expressions that may each find one move at a time in a word that has several."""
    if RUN_TOGETHER.fullmatch(word):
        return [".."]
    if notation.numeric:
        one_number = "[^,]+"
        one_number_per_level = "(?<![^,])" + ",".join(["[^,]++"] * notation.levels)
        return [one_number, one_number_per_level]
    return [f"[^-/{DASHES}]+"]


def unreadable_move_error(word: MoveNode, notation: Notation) -> GameError:
    """Return the error for a word that is not a move, with a hint at what it may be."""
    quoted = repr(word.text[:40])
    if DATE.fullmatch(word.text):
        message = (
            f"{quoted} is a date, not a move: a spreadsheet turns entries such as 5-3 into dates. "
            "Format the cells as text and type them again"
        )
    else:
        example = notation.square_names[_EXAMPLE_SQUARE[notation.levels]]
        message = f"{quoted} is not a move in {notation.name} notation, where a move looks like {example}"
        text = normalise_move_text(word.text)
        fitting_notations = [other.name for other in NOTATIONS.values() if text in other.squares_by_text]
        if 1 <= len(fitting_notations) <= 2 and not word.text.isdigit():
            message += f" (it would be one in {fitting_notations[0]})"
        elif notation.numeric and word.text.isdigit():
            message += "; if it is a move number, it needs its . or )"
    return GameError("syntax", message, offset=word.offset, width=len(word.text) or 1)
