"""Defines the `chat` format: the export of a group chat, in which people have posted their games and results.

Each message loses its time and its sender, and the rest is read as bare text. The lines keep their numbers.
"""

import re
import unicodedata

from ...basics import limits
from ...referee.origins import ResultStyle
from ...referee.tag_names import KNOWN_TAGS
from ..base import Format, RawGames
from ..move_words import looks_like_moves, split_words
from ..result_sentences import mentions_a_result, starts_with_verb
from ..round_titles import find_round
from ..source import Source
from . import text_format
from .line_kinds import LineKind, classify_line, parse_tag_line

_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
_TIME = r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?)?"
_WHEN = rf"(?:{_DATE},? {_TIME}|{_TIME}(?:, {_DATE})?)"
# Phones write "[22/09/2026, 13:00:11] Ada: " or "22/09/2026, 13:00 - Ada: ". The app's own notices have no sender.
_MESSAGE_START = re.compile(rf"(?:\[{_WHEN}\]|{_WHEN} [-–]) (?:~?\s?([^:\n]{{1,50}}): )?")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]e|^i)\b(?!['’])")
# Emoji, and the invisible marks that phones put around times and names.
_DECORATION_CATEGORIES = ("So", "Sk", "Cf")
_EMOJI_SELECTOR = "\ufe0f"
# Any other talk is replaced by this, which bare text skips as a comment.
_TALK = "#"
_EXAMINED_LINES = 200
_MAX_LINES = limits.SEARCH_LINES // 10


def recognise(source: Source) -> bool:
    """Return whether the file starts with a message, and some message names players. A bot's log does not."""
    if not _MESSAGE_START.match(_without_decoration(source.head[:200])):
        return False
    messages = map(_split_message, source.head.split("\n", _EXAMINED_LINES)[:_EXAMINED_LINES])
    texts = [_as_bare_text(text, sender) for sender, text in messages if sender]
    names_players = any(tag.name == "X" for text in texts if text[0] != _TALK for tag in parse_tag_line(text, 0))
    return names_players and not source.settings.columns


def read(source: Source) -> RawGames:
    lines = []
    sender = ""
    last_game_has_result = False
    for number, line in enumerate(source.text.lines(), 1):
        if number > _MAX_LINES:
            raise source.error(f"too large: a chat may have at most {_MAX_LINES:,} lines", number)
        new_sender, text = _split_message(line)
        sender = new_sender or sender
        bare_text = _as_bare_text(text, sender) if text.strip() else ""
        tag_names = _tag_names(bare_text)
        if tag_names == {"Result"} and last_game_has_result:
            bare_text = _TALK  # This "I won" is about a game whose players were not named.
        elif bare_text and not bare_text.startswith(_TALK):
            last_game_has_result = tag_names >= {"X", "O", "Result"}
        lines.append(bare_text)
        if bare_text.startswith(_TALK):
            source.skip_text(text, number)
            if mentions_a_result(text):
                source.note_unread_result(text, number)
    return text_format.read_in_place_of(source, "\n".join(lines))


def _without_decoration(text: str) -> str:
    kept = (character for character in text if unicodedata.category(character) not in _DECORATION_CATEGORIES)
    return "".join(kept).replace(_EMOJI_SELECTOR, "")


def _split_message(line: str) -> tuple[str, str]:
    """Return the sender and the text. The later lines of a message have no sender."""
    line = _without_decoration(line).rstrip()
    start = _MESSAGE_START.match(line)
    return ((start[1] or "").strip(), line[start.end() :]) if start else ("", line)


def _as_bare_text(text: str, sender: str) -> str:
    """Return a line with the sender's name in place of "I". Any other talk becomes a comment."""
    _, _, after_label = text.rpartition(": ")
    if len(split_words(after_label)) > 3 and looks_like_moves(after_label) and not _has_known_tags(text):
        return after_label
    kind = classify_line(text, moves_have_sides=True)
    # A word such as "gg" is a square in some notations.
    is_just_a_word = kind is LineKind.MOVES and len(split_words(text)) <= 3 and not re.search(r"\d", text)
    if kind in (LineKind.MOVES, LineKind.RESULT) and not is_just_a_word:
        return text
    sentence = f"I {text}" if starts_with_verb(text) else text
    named = _FIRST_PERSON.sub(lambda _: sender, sentence) if sender else text
    if _has_known_tags(named):
        return named
    round_name = find_round(text)
    return f"Round {round_name}" if round_name else _TALK


def _tag_names(text: str) -> set[str]:
    """Return the names of the tags that a line gives, such as X, O and Result for "Ada beat Ben"."""
    is_tag_line = classify_line(text, moves_have_sides=True) is LineKind.TAGS
    return {tag.name for tag in parse_tag_line(text, 0)} if is_tag_line else set()


def _has_known_tags(text: str) -> bool:
    return not _tag_names(text).isdisjoint(KNOWN_TAGS.values())


FORMAT = Format(
    name="chat",
    summary="the export of a group chat in which games and results were posted",
    example="[22/09/2026, 13:00] Ada: I beat Ben",
    recognise=recognise,
    read=read,
    result_style=ResultStyle.TYPED,
)
