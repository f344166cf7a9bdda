"""Measures how well some lines read as bare moves. A file is read as a table only if that gives a better fit."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

from ...notations.moves import is_move_in_any_notation
from ...referee.read_settings import ReadSettings
from ..move_conversion import NO_CONVERSION, MoveConversion, candidate_conversions
from ..move_words import normalised_words
from ..rule_fit import Reading, RuleFit, measure_fits
from .line_kinds import LineKind, blank_out_moves_label, classify_line

SAMPLE_LINES = 40
_SAMPLE_LINE_LENGTH = 2000
_MIN_LINES_TO_REFUSE = 8


class TextFit(NamedTuple):
    """The best conversion of the moves, the fit that it gives, and how many lines seem to be moves."""

    conversion: MoveConversion
    fit: RuleFit
    move_line_count: int

    @property
    def is_hopeless(self) -> bool:
        """Whether the lines are some other kind of data, and not just games with recording errors."""
        fit = self.fit
        has_enough_evidence = _MIN_LINES_TO_REFUSE <= self.move_line_count <= fit.steps + fit.unreadable
        return has_enough_evidence and fit.score < -fit.steps / 2


def measure_text_fit(lines: Sequence[str], settings: ReadSettings) -> TextFit:
    """Return the best fit of the first lines. Moves that are legal as they stand are never converted."""
    lines = [line[:_SAMPLE_LINE_LENGTH] for line in lines[:SAMPLE_LINES]]
    non_blank = list(filter(None, lines))
    if all(map(is_move_in_any_notation, non_blank)):  # one move per line has no other reading
        count = len(non_blank)
        return TextFit(NO_CONVERSION, RuleFit(score=count, steps=count), count)
    candidates = [_measure_with(NO_CONVERSION, lines, settings)]
    if not candidates[0].fit.is_perfect:
        conversions = candidate_conversions(lines, settings, may_have_dates=False)[1:]
        candidates += [_measure_with(conversion, lines, settings) for conversion in conversions]
    return max(candidates, key=lambda candidate: candidate.fit.score)


def _measure_with(conversion: MoveConversion, lines: Sequence[str], settings: ReadSettings) -> TextFit:
    """Try both one game per line and one game per paragraph."""
    by_line = [_moves_in_line(conversion.convert(line)) for line in lines]
    by_paragraph: Reading = [list(chain.from_iterable(paragraph)) for _, paragraph in groupby(by_line, bool)]
    best_fit = max(measure_fits([by_line, by_paragraph], settings.rules), key=lambda fit: fit.score)
    return TextFit(conversion, best_fit, sum(map(bool, by_line)))


def _moves_in_line(line: str) -> Sequence[str]:
    if classify_line(line, moves_have_sides=True) != LineKind.MOVES:
        return ()
    words = normalised_words(blank_out_moves_label(line))
    # In "12 e5 d6" the move number has no dot.
    starts_with_number = 1 < len(words) <= 3 and words[0].isdigit() and not words[1][0].isdigit()
    return words[1:] if starts_with_number else words
