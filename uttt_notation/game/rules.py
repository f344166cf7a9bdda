"""Rule sets: `standard`, or a mix of variant words."""

import re
from dataclasses import dataclass
from functools import cache

from ..basics.errors import UtttError

# The order fixes the bits of `Rules.bits` (the kernel's rules.h has the same) and the order of hints.
VARIANTS = {
    "most-boards": "If all nine boards are decided with no line, whoever won more boards wins.",
    "half-points": "If all nine boards are decided with no line, whoever won more boards wins; "
    "a drawn board is half a point each.",
    "open-boards": "A board closes only when full. A won board still takes marks and stays with its first winner.",
    "lose-turn": "A player sent to a closed board loses the turn, and the sender plays again on any open board.",
    "first-board": "The first player to win a board wins the game.",
    "centre-start": "The first mark goes on the centre of the centre board.",
    "corner-start": "The first mark goes on a corner cell of a corner board.",
    "recursive": "Three levels. After a-b-c the opponent plays in tiny board c of board b; "
    "if that is closed, anywhere open in board b; if board b is closed, anywhere open.",
}
_BIT = {word: 1 << place for place, word in enumerate(VARIANTS)}
_BOTH_STARTS = _BIT["centre-start"] | _BIT["corner-start"]


@dataclass(frozen=True, slots=True)
class Rules:
    """A rule set. Get one from `parse_rules` or `rules_from_bits`."""

    bits: int
    most_boards: bool
    half_points: bool
    open_boards: bool
    lose_turn: bool
    first_board: bool
    centre_start: bool
    corner_start: bool
    recursive: bool

    @property
    def levels(self) -> int:
        return 3 if self.recursive else 2

    @property
    def words(self) -> list[str]:
        return sorted(word for word, bit in _BIT.items() if self.bits & bit)

    def __str__(self) -> str:
        return " ".join(self.words) or "standard"

    def with_one_more(self) -> dict[str, "Rules"]:
        """Each variant word that can be added, with the rule set that it gives."""
        wider = {word: self.bits | bit for word, bit in _BIT.items() if not self.bits & bit}
        return {word: rules_from_bits(bits) for word, bits in wider.items() if bits & _BOTH_STARTS != _BOTH_STARTS}

    def spelled_out(self) -> list[str]:
        """The rules in sentences, for score sheets and reports."""
        sentences = [
            "The cell just played names the board that the opponent must play in.",
            "Three cells in a line win a board; a full board with no line is nobody's.",
        ]
        if not self.open_boards:
            sentences.append("A won or full board is closed and takes no more marks.")
        if not self.lose_turn:
            sentences.append("A player sent to a closed board may play on any open board.")
        if not self.first_board:
            sentences.append("Three won boards in a line win the game.")
        if not (self.most_boards or self.half_points or self.first_board):
            sentences.append("Nine decided boards with no line are a draw.")
        return sentences + [VARIANTS[word] for word in self.words]


@cache
def rules_from_bits(bits: int) -> Rules:
    return Rules(bits, *(bool(bits & bit) for bit in _BIT.values()))


STANDARD = rules_from_bits(0)


def parse_rules(text: str) -> Rules:
    """Read variant words split by spaces, commas or `+`. Raises UtttError for an unknown word or both starts."""
    bits = 0
    for written in re.findall(r"[^\s,+]+", text):
        word = re.sub("[_‐‑–—]", "-", written.lower()).replace("center", "centre")
        if word in _BIT:
            bits |= _BIT[word]
        elif word != "standard":
            raise UtttError(f"unknown variant {written[:40]!r}; the variants are standard, {', '.join(VARIANTS)}")
    if bits & _BOTH_STARTS == _BOTH_STARTS:
        raise UtttError("centre-start and corner-start exclude each other")
    return rules_from_bits(bits)
