"""Converts columns of tags, which are text, to numbers when the caller asks for that."""

from collections.abc import Iterable, Sequence

import pandas as pd

from ..basics.errors import UtttError

# Which tags to convert: the ones that are named, or with True all that contain only numbers.
NumericTags = bool | str | Sequence[str]
_MISSING_VALUES = ("", "?", "-")
# Players' names and dates such as 2024 are not quantities, even if they are all digits.
_NEVER_NUMERIC = ("X", "O", "Date")
_NUMBER = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?"
# A number with a leading zero or with very many digits is an identifier, and converting it would lose something.
_IDENTIFIER = r"0[0-9]|[0-9]{19}"


def convert_numeric_tags(frame: pd.DataFrame, tags: Iterable[str], numbers: NumericTags) -> pd.DataFrame:
    """Convert the chosen columns among `tags` to Int64 or Float64, in place, and return the frame.

    Raises UtttError if a column that `numbers` names is not one of the tags, or has a value that is not a number.
    """
    tags = list(tags)
    for tag in _choose_tags(frame, tags, numbers):
        if tag not in tags:
            known = ", ".join(tags) or "none"
            raise UtttError(f"there is no tag {tag!r} to read as numbers; the tags here are {known}")
        values = _present_values(frame[tag])
        if len(others := _non_numbers(values)):
            raise UtttError(f"the tag {tag} cannot be read as numbers: it has the value {others.iloc[0]!r}")
        frame[tag] = pd.to_numeric(values, dtype_backend="numpy_nullable").reindex(frame.index)
    return frame


def _choose_tags(frame: pd.DataFrame, tags: list[str], numbers: NumericTags) -> list[str]:
    if numbers is True:
        return [tag for tag in tags if tag not in _NEVER_NUMERIC and _are_quantities(_present_values(frame[tag]))]
    if numbers is False:
        return []
    return [numbers] if isinstance(numbers, str) else list(numbers)


def _present_values(column: "pd.Series[str]") -> "pd.Series[str]":
    return column[column.notna() & ~column.isin(_MISSING_VALUES)].astype("string")


def _non_numbers(values: "pd.Series[str]") -> "pd.Series[str]":
    return values[~values.str.fullmatch(_NUMBER)]


def _are_quantities(values: "pd.Series[str]") -> bool:
    return len(values) > 0 and _non_numbers(values).empty and not values.str.match(_IDENTIFIER).any()
