"""Wraps the kernel's functions that read a tag pair and interpret the values of tags. The board page uses them too.

They are in src/tag_pairs.c, src/variant_names.c, src/player_names.c and src/results.c.
"""

import unicodedata

from .library import INT, POINTER, TEXT, bind_function, call_for_text, call_with_buffers, text_arguments

_read_tag_pair = bind_function("read_tag_pair", *TEXT, POINTER)
_parse_rules = bind_function("parse_rules", *TEXT, POINTER, returns=INT)
_conflicting_variants = bind_function("conflicting_variants", INT, returns=INT)
_is_short_for = bind_function("is_short_for", *TEXT, *TEXT, returns=INT)
_find_player_side = bind_function("find_player_side", *TEXT, *TEXT, *TEXT, returns=INT)
_parse_starter = bind_function("parse_starter", *TEXT, *TEXT, *TEXT, POINTER, returns=INT)
_parse_result = bind_function("parse_result", *TEXT, *TEXT, *TEXT, returns=INT)
_could_be_a_name = bind_function("could_be_a_name", *TEXT, returns=INT)
_is_forfeit_text = bind_function("is_forfeit_text", *TEXT, returns=INT)
_is_unplayed_text = bind_function("is_unplayed_text", *TEXT, returns=INT)
_bye_half_points = bind_function("bye_half_points", *TEXT, returns=INT)


def _name_arguments(*names: str) -> list[bytes | int]:
    """The kernel compares names in the normal form in which an accent is a character of its own."""
    return text_arguments(*[unicodedata.normalize("NFD", name) for name in names])


def _text_and_players(text: str, players: tuple[str, ...]) -> list[bytes | int]:
    return _name_arguments(text, *(players or ("", "")))


def _none_if_negative(number: int) -> int | None:
    return None if number < 0 else number


def _number_or_error(number: int, buffers: list[bytes]) -> int:
    """Return a number from the kernel. If it is negative, raise ValueError with the message that the kernel wrote."""
    if number < 0:
        raise ValueError(unicodedata.normalize("NFC", buffers[0].decode(errors="replace")))
    return number


def read_tag_pair(text: str) -> tuple[str, str]:
    """Return the name and the value of a tag such as [X "Ada"], which may have any kind of quotes, or none."""
    name, _, value = call_for_text(_read_tag_pair, *text_arguments(text)).partition(" ")
    return name, value


def parse_rule_bits(text: str) -> int:
    """Return the bits of the rule set that a text names. Raises ValueError, with a message for users, if it is none."""
    return _number_or_error(*call_with_buffers(_parse_rules, *text_arguments(text), buffers=1))


def has_conflicting_variants(rule_bits: int) -> bool:
    return bool(_conflicting_variants(rule_bits))


def parse_starter(text: str, players: tuple[str, ...]) -> int:
    """Return the side that X, O or a player's name stands for. Raises ValueError, with a message for users, if none."""
    return _number_or_error(*call_with_buffers(_parse_starter, *_text_and_players(text, players), buffers=1))


def find_player_side(name: str, players: tuple[str, ...]) -> int | None:
    """Return the side of the player with this name. Returns None if it fits neither player, or both.

    If nobody has exactly that name, a shortened one will do, such as "Ben M." for "Ben Miller".
    """
    return _none_if_negative(_find_player_side(*_text_and_players(name, players)))


def is_short_for(name: str, full_name: str) -> bool:
    """Return whether `name` consists of words and initials of `full_name`, with at least one whole word.

    Case, accents, apostrophes and exclamation marks are ignored, because people often type a name without them.
    """
    return bool(_is_short_for(*_name_arguments(name, full_name)))


def parse_result(text: str, players: tuple[str, ...] = ()) -> int | None:
    """Return the result that a text states, or None if it is not understood. `players` are the names of X and O.

    The text may be a score, a side, the winner's name, or a phrase such as "Ben resigns". A name takes priority over a
    word, so "White" means the first side only if no player is called that.
    """
    return _none_if_negative(_parse_result(*_text_and_players(text, players)))


def could_be_a_name(text: str) -> bool:
    """Return whether the meaning of a result may depend on what the players are called."""
    return bool(_could_be_a_name(*text_arguments(text)))


def is_forfeit_text(text: str) -> bool:
    """Return whether a result says that its game was forfeited, as "+/-" and "1-0 ff" do."""
    return bool(_is_forfeit_text(*text_arguments(text)))


def is_unplayed_text(text: str) -> bool:
    """Return whether a result says that no game was played, as "0-0", a forfeit and a bye do."""
    return bool(_is_unplayed_text(*text_arguments(text)))


def bye_half_points(text: str) -> int | None:
    """Return the half points of a result such as "bye" or "half-point bye", or None if it is no bye."""
    return _none_if_negative(_bye_half_points(*text_arguments(text)))
