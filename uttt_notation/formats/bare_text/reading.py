"""How well lines of text read as bare moves, which is what any other reading of them has to beat."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

from ...notations.moves import is_move_in_any_notation
from ...referee.read_settings import ReadSettings
from ..respelling import AS_WRITTEN, Respelling, respellings_for
from ..trial import Fit, Reading, fits_of, move_words
from .lines import Kind, kind_of, without_label

SAMPLE_LINES = 40
_FEWEST_TO_REFUSE = 8


class Bare(NamedTuple):
    respelling: Respelling
    fit: Fit
    lines: int  # those that seem to be moves

    @property
    def is_hopeless(self) -> bool:
        """Whether these are many lines of something else, and not games with slips in them."""
        fit = self.fit
        return self.lines >= _FEWEST_TO_REFUSE and fit.steps + fit.unread >= self.lines and fit.weight < -fit.steps / 2


def bare_reading(lines: Sequence[str], options: ReadSettings) -> Bare:
    """With a game a line or a paragraph, in the spelling that fits best. What is legal as it stands stays so."""
    lines = [line[:2000] for line in lines[:SAMPLE_LINES]]
    if all(map(is_move_in_any_notation, written := list(filter(None, lines)))):  # nothing else can be made of them
        return Bare(AS_WRITTEN, Fit(weight=len(written), steps=len(written)), len(written))
    found = [_tried(lines, AS_WRITTEN, options)]
    if not found[0].fit.is_perfect:
        others = respellings_for(lines, options, has_dates=False)[1:]
        found += [_tried(lines, respelling, options) for respelling in others]
    return max(found, key=lambda bare: bare.fit.weight)


def _tried(lines: Sequence[str], respelling: Respelling, options: ReadSettings) -> Bare:
    changed = list(map(respelling.change, lines))
    each = [_words(line) for line in changed]
    paragraphs: Reading = [list(chain.from_iterable(run)) for _, run in groupby(each, bool)]
    by_line, by_paragraph = fits_of([each, paragraphs], options.rules)
    return Bare(respelling, max(by_line, by_paragraph, key=lambda fit: fit.weight), sum(map(bool, each)))


def _words(line: str) -> Sequence[str]:
    """Before a move or two that are no numbers, a number needs no dot."""
    if kind_of(line, True) != Kind.MOVES:
        return ()
    found = move_words(without_label(line))
    is_numbered = 1 < len(found) <= 3 and found[0].isdigit() and not found[1][0].isdigit()
    return found[1:] if is_numbered else found
